import { geoBounds } from "d3-geo";
import type { Position } from "geojson";
import { LRUCache } from "lru-cache";
import { type Box, splitAtAntimeridian } from "./box.js";
import { boxAt, cover, overlaps } from "./cover.js";
import { countryOutline } from "./geodata.js";
import type { Region } from "./region.js";
import { distanceKm, prepareShape, type Shape } from "./shape.js";

/** A prepared vertex takes about 500 bytes, and the world has over half a million. */
const MAX_PREPARED_VERTICES = 100_000;

const boxesByCountry = new Map<string, readonly Box[]>();
const shapes = new LRUCache<string, Shape>({
  maxSize: MAX_PREPARED_VERTICES,
  sizeCalculation: ({ paths }) => paths.reduce((sum, path) => sum + path.length, 0),
  memoMethod: (alpha2) => prepareShape({ type: "MultiPolygon", coordinates: polygonsOf(alpha2) }),
});

/** Boxes that hold a country's land. An unknown code has none. */
export function countryBoxes(alpha2: string): readonly Box[] {
  const boxes = boxesByCountry.get(alpha2) ?? cover(polygonsOf(alpha2).map(boundsOf));
  boxesByCountry.set(alpha2, boxes);
  return boxes;
}

/** Takes a country that has boxes. */
export function countryShape(alpha2: string): Shape {
  return shapes.memo(alpha2);
}

export function countryRegion(alpha2: string): Region {
  const boxes = countryBoxes(alpha2);
  return {
    boxes,
    distanceKm(target, limitKm) {
      const reach = cover("edges" in target ? splitAtAntimeridian(target.bounds) : [boxAt(target)], limitKm);
      const isNear = reach.some((box) => boxes.some((own) => overlaps(own, box)));
      return isNear ? distanceKm(countryShape(alpha2), target) : Number.POSITIVE_INFINITY;
    },
  };
}

function polygonsOf(alpha2: string): Position[][][] {
  return countryOutline(alpha2)?.coordinates ?? [];
}

function boundsOf(coordinates: Position[][]): Box {
  const [[west, south], [east, north]] = geoBounds({ type: "MultiLineString", coordinates });
  // Only Antarctica's coast goes round a pole.
  return north < -60 && south < -80 ? { south: -90, north, west: -180, east: 180 } : { south, north, west, east };
}
