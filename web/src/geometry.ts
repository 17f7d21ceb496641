// What is in view is decided here, as the API decides it: by any part of a shape.
import type { Geometry, Position } from "geojson";

/** In the API's names. The west edge is greater than the east edge across 180 degrees. */
export interface Box {
  ne_lat: number;
  ne_lon: number;
  sw_lat: number;
  sw_lon: number;
}

export type Point = [longitude: number, latitude: number];

interface Part {
  /** A polygon's rings, a line, or a point as a line of one position. */
  lines: Position[][];
  isArea: boolean;
}

function partsOf(geometry: Geometry): Part[] {
  switch (geometry.type) {
    case "Point":
      return [{ lines: [[geometry.coordinates]], isArea: false }];
    case "MultiPoint":
      return [{ lines: geometry.coordinates.map((point) => [point]), isArea: false }];
    case "LineString":
      return [{ lines: [geometry.coordinates], isArea: false }];
    case "MultiLineString":
    case "Polygon":
      return [{ lines: geometry.coordinates, isArea: geometry.type === "Polygon" }];
    case "MultiPolygon":
      return geometry.coordinates.map((lines) => ({ lines, isArea: true }));
    case "GeometryCollection":
      return geometry.geometries.flatMap(partsOf);
  }
}

/** Changes a shape so that its lines run on past 180 degrees, as the API's edges take the short way round. */
export function unwrapped(geometry: Geometry): Geometry {
  for (const { lines } of partsOf(geometry)) {
    const start = lines[0]?.[0]?.[0] ?? 0;
    for (const line of lines) {
      let [last, shift] = [start, 0];
      for (const position of line as Point[]) {
        const jump = position[0] - last;
        last = position[0];
        // An edge from -180 to 180 does go all the way round.
        if (Math.abs(jump) > 180 && Math.abs(jump) < 360) shift -= Math.sign(jump) * 360;
        position[0] += shift;
      }
    }
  }
  return geometry;
}

export function holds({ sw_lon, sw_lat, ne_lon, ne_lat }: Box, [lon, lat]: Point): boolean {
  if (lat < sw_lat || lat > ne_lat) return false;
  return sw_lon <= ne_lon ? lon >= sw_lon && lon <= ne_lon : lon >= sw_lon || lon <= ne_lon;
}

/** The geometry may be unwrapped. */
export function touches(box: Box, geometry: Geometry): boolean {
  const east = box.sw_lon > box.ne_lon ? box.ne_lon + 360 : box.ne_lon;
  return [0, -360, 360].some((shift) => meets({ ...box, sw_lon: box.sw_lon + shift, ne_lon: east + shift }, geometry));
}

function meets(box: Box, geometry: Geometry): boolean {
  return partsOf(geometry).some(
    ({ lines, isArea }) =>
      lines.some((line) => line.some((to, index) => crosses(box, (line[index - 1] ?? to) as Point, to as Point))) ||
      (isArea && encloses(lines, [box.sw_lon, box.sw_lat])),
  );
}

/** A segment misses a box when it lies beyond one edge, or has all four corners on one side. */
function crosses({ sw_lon, sw_lat, ne_lon, ne_lat }: Box, [x1, y1]: Point, [x2, y2]: Point): boolean {
  if (Math.max(x1, x2) < sw_lon || Math.min(x1, x2) > ne_lon) return false;
  if (Math.max(y1, y2) < sw_lat || Math.min(y1, y2) > ne_lat) return false;
  const sides = [sw_lon, ne_lon].flatMap((x) =>
    [sw_lat, ne_lat].map((y) => (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)),
  );
  return Math.min(...sides) <= 0 && Math.max(...sides) >= 0;
}

function encloses(rings: Position[][], [x, y]: Point): boolean {
  let isInside = false;
  for (const ring of rings)
    for (let index = 1; index < ring.length; index++) {
      const [[x1, y1], [x2, y2]] = [ring[index - 1] as Point, ring[index] as Point];
      if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) isInside = !isInside;
    }
  return isInside;
}
