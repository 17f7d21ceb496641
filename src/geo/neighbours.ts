import KDBush from "kdbush";
import { splitAtAntimeridian, widenBox } from "./box.js";
import { distanceKm, type Point } from "./geometry.js";

/** Indexes the items once, and returns a search for those within a radius. Results keep the items' order. */
export function indexByPosition<Item>(
  items: readonly Item[],
  pointOf: (item: Item) => Point,
): (centre: Point, radiusKm: number) => Item[] {
  const index = new KDBush(items.length);
  for (const { longitude, latitude } of items.map(pointOf)) index.add(longitude, latitude);
  index.finish();
  return (centre, radiusKm) => {
    const { latitude, longitude } = centre;
    // A metre is added for rounding.
    const box = widenBox({ south: latitude, north: latitude, west: longitude, east: longitude }, radiusKm + 0.001);
    return splitAtAntimeridian(box)
      .flatMap(({ west, south, east, north }) => index.range(west, south, east, north))
      .sort((a, b) => a - b)
      .map((at) => items[at] as Item)
      .filter((item) => distanceKm(centre, pointOf(item)) <= radiusKm);
  };
}
