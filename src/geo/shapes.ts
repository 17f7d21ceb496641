import { distanceToSegmentKm, type Point, wrapLongitude } from "./geometry.js";

/** One point, or several joined by great circles. */
export interface Shape {
  points: Point[];
  /** The last point joins the first, and the inside belongs to the shape. */
  closed: boolean;
}

/** A lone point is one segment of no length. */
export function segmentsOf({ points, closed }: Shape): [from: Point, to: Point][] {
  const starts = closed || points.length === 1 ? points : points.slice(0, -1);
  return starts.map((from, index) => [from, points[(index + 1) % points.length] as Point]);
}

/** 0 inside a closed shape; Infinity for a shape with no points. */
export function distanceToShapeKm(point: Point, shape: Shape): number {
  if (encloses(shape, point)) return 0;
  return segmentsOf(shape).reduce(
    (least, [from, to]) => Math.min(least, distanceToSegmentKm(point, from, to)),
    Number.POSITIVE_INFINITY,
  );
}

/** Counts the edges that pass north of the point. Longitudes are taken from the point's own, so 180 degrees is no seam. */
export function encloses(shape: Shape, { latitude, longitude }: Point): boolean {
  if (!shape.closed) return false;
  const crossings = segmentsOf(shape).filter(([from, to]) => {
    const start = wrapLongitude(from.longitude - longitude);
    const end = start + wrapLongitude(to.longitude - from.longitude);
    if (start > 0 === end > 0) return false;
    return from.latitude + ((to.latitude - from.latitude) * start) / (start - end) > latitude;
  });
  return crossings.length % 2 === 1;
}
