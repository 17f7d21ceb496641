// GeoJSON as providers send it. Longitudes may run past 180 degrees.
import type { Position } from "geojson";
import { z } from "zod";
import { round } from "../base/numbers.js";
import { centroid, type Point, wrapLongitude } from "../geo/geometry.js";

const position = z.tuple([z.number().min(-360).max(360), z.number().min(-90).max(90)], z.number());
const rings = z.array(z.array(position).min(4)).min(1);

export const pointGeometry: z.ZodType<Point> = z
  .object({ type: z.literal("Point"), coordinates: position })
  .transform(({ coordinates: [longitude, latitude] }) => ({ latitude, longitude: wrapLongitude(longitude) }));

/** A Polygon or a MultiPolygon, as a list of polygons. */
export const polygonsGeometry: z.ZodType<Position[][][]> = z
  .discriminatedUnion("type", [
    z.object({ type: z.literal("Polygon"), coordinates: rings }),
    z.object({ type: z.literal("MultiPolygon"), coordinates: z.array(rings) }),
  ])
  .transform((geometry) => (geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates));

export function cornersOf(polygons: readonly Position[][][]): Point[] {
  return polygons.flatMap(([outer = []]) =>
    outer.slice(1).map(([longitude = 0, latitude = 0]) => ({ latitude, longitude: wrapLongitude(longitude) })),
  );
}

/** The mean of the corners, to about a kilometre. */
export function middleOf(polygons: readonly Position[][][]): Point | undefined {
  const middle = centroid(cornersOf(polygons));
  return middle && { latitude: round(middle.latitude, 2), longitude: round(middle.longitude, 2) };
}
