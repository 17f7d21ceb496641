// Small shapes that hold the Weather Service's large ones. They err towards taking in too much, never too little.
import { z } from "zod";
import { groupBy } from "../../base/maps.js";
import { round } from "../../base/numbers.js";
import { type Box, splitAtAntimeridian } from "../../geo/box.js";
import { type Corner, convexHull } from "../../geo/convex.js";

/** A polygon's closed outer ring. */
export type Ring = Corner[];

const CELLS_PER_DEGREE = 100;
/** An edge is a great circle, and one this long stays within 2 km of its parallel. */
const STEP_DEGREES = 4;

const position = z
  .tuple([z.number().min(-180.01).max(180.01), z.number().min(-90).max(90)], z.number())
  .transform(([x, y]): Corner => [clamped(round(x, 4)), round(y, 4)]);
const polygon = z.array(z.array(position).min(4)).min(1);
const polygons = z.discriminatedUnion("type", [
  z.object({ type: z.literal("Polygon"), coordinates: polygon }),
  z.object({ type: z.literal("MultiPolygon"), coordinates: z.array(polygon) }),
]);

/** The outer rings of a GeoJSON geometry. Some zones are collections of polygons. */
export const outerRings: z.ZodType<Ring[]> = z
  .union([
    polygons.transform((one) => [one]),
    z.object({ geometries: z.array(polygons) }).transform(({ geometries }) => geometries),
  ])
  .transform((all) =>
    all.flatMap((one) => (one.type === "Polygon" ? [one.coordinates] : one.coordinates)).map(([outer = []]) => outer),
  );

function clamped(longitude: number): number {
  return Math.max(-180, Math.min(180, longitude));
}

/** The convex hull, grown to a grid of 0.01 degrees. A zone that lies across 180 degrees has one for each side. */
export function outlineOf(rings: readonly Ring[]): Ring[] {
  return [...groupBy(rings.flat(), ([x]) => x < 0).values()].map((corners) => {
    const cells = convexHull(corners).flatMap(([x, y]): Corner[] => {
      const [column, row] = [Math.floor(x * CELLS_PER_DEGREE), Math.floor(y * CELLS_PER_DEGREE)];
      return [0, 1].flatMap((right) => [0, 1].map((up): Corner => [column + right, row + up]));
    });
    const hull = convexHull(cells).map(([x, y]): Corner => [clamped(x / CELLS_PER_DEGREE), y / CELLS_PER_DEGREE]);
    return [...hull, ...hull.slice(0, 1)];
  });
}

export function ringsOfBox(box: Box): Ring[] {
  return splitAtAntimeridian(box).map(({ south, north, west, east }) => {
    const steps = Math.ceil((east - west) / STEP_DEGREES);
    const longitudes = Array.from({ length: steps + 1 }, (_, step) => round(west + ((east - west) * step) / steps, 2));
    return [
      ...longitudes.map((x): Corner => [x, south]),
      ...longitudes.toReversed().map((x): Corner => [x, north]),
      [west, south],
    ];
  });
}
