import type { Position } from "geojson";
import type { Box } from "./box.js";
import { type Point, toPosition, wrapLongitude } from "./geometry.js";
import { contains, distanceKm, prepareShape, type Shape } from "./shape.js";

/** A point, line or area as drawn on a chart, where an edge between two points of one latitude follows the parallel. */
export interface ChartFigure {
  points: Point[];
  /** The last point joins the first, and the inside belongs to the figure. */
  closed: boolean;
}

/** Great circles of this length stay within 20 m of a line that is straight in latitude and longitude. */
const STEP_DEGREES = 0.25;

const shapesByFigure = new WeakMap<ChartFigure, Shape>();

/** The figure's positions, with its edges cut into short steps so that they keep their course. */
export function pathOfFigure(figure: ChartFigure): Position[] {
  return [toPosition(figure.points[0] as Point), ...segmentsOf(figure).flatMap(stepsAlong)];
}

export function shapeOfFigure(figure: ChartFigure): Shape {
  let shape = shapesByFigure.get(figure);
  if (!shape) {
    const path = pathOfFigure(figure);
    shape = prepareShape(
      figure.closed ? { type: "Polygon", coordinates: [path] } : { type: "LineString", coordinates: path },
    );
    shapesByFigure.set(figure, shape);
  }
  return shape;
}

/** 0 inside a closed figure. From outside, edges are taken as great circles. */
export function distanceToFigureKm(point: Point, figure: ChartFigure): number {
  if (figure.closed && contains(shapeOfFigure(figure), point)) return 0;
  const coordinates = segmentsOf(figure).map((ends) => ends.map(toPosition));
  return distanceKm(point, prepareShape({ type: "MultiLineString", coordinates }));
}

/** Whether any part of the figure is in the box. */
export function boxTouches({ south, north, west, east }: Box, figure: ChartFigure): boolean {
  const width = east - west + (west > east ? 360 : 0);
  const isCrossed = segmentsOf(figure).some(([from, to]) => {
    const [enters, leaves] = clipRange(from.latitude, to.latitude - from.latitude, south, north);
    const step = wrapLongitude(to.longitude - from.longitude);
    return [-360, 0, 360].some((turn) => {
      const [first, last] = clipRange(from.longitude + turn, step, west, west + width);
      return Math.max(0, enters, first) <= Math.min(1, leaves, last);
    });
  });
  return isCrossed || (figure.closed && contains(shapeOfFigure(figure), { latitude: south, longitude: west }));
}

/** A lone point is one segment of no length. */
function segmentsOf({ points, closed }: ChartFigure): [from: Point, to: Point][] {
  const starts = closed || points.length === 1 ? points : points.slice(0, -1);
  return starts.map((from, index) => [from, points[(index + 1) % points.length] as Point]);
}

function stepsAlong([from, to]: [Point, Point]): Position[] {
  const [east, north] = [wrapLongitude(to.longitude - from.longitude), to.latitude - from.latitude];
  const length = Math.ceil(Math.hypot(east, north) / STEP_DEGREES);
  return Array.from({ length }, (_, index) => {
    const left = 1 - (index + 1) / length;
    return [wrapLongitude(to.longitude - east * left), to.latitude - north * left];
  });
}

/** The range of t for which `start + t * step` lies from `low` to `high`. It is reversed when there is none. */
function clipRange(start: number, step: number, low: number, high: number): [number, number] {
  if (step === 0) return start >= low && start <= high ? [0, 1] : [1, 0];
  const [a, b] = [(low - start) / step, (high - start) / step];
  return [Math.min(a, b), Math.max(a, b)];
}
