import type { Position } from "geojson";
import { lazy } from "../base/lazy.js";
import { type Box, boxHolds, inBox } from "./box.js";
import { boxAt, boxesOfParts } from "./cover.js";
import { MEAN_EARTH_RADIUS_KM, type Point, RADIANS_PER_DEGREE, wrapLongitude } from "./geometry.js";
import { distanceKm, type Geometry, prepareShape, type Shape } from "./shape.js";

/** A part of the globe from which distances are measured. */
export interface Region {
  /** Together they hold it. */
  readonly boxes: readonly Box[];
  /** 0 inside. A distance of more than `limitKm` may be given as Infinity. */
  distanceKm(target: Point | Shape, limitKm: number): number;
}

/** Great circles of this length stay within 4 m of a parallel. */
const STEP_DEGREES = 0.1;

export function pointRegion(centre: Point): Region {
  const cosine = Math.cos(centre.latitude * RADIANS_PER_DEGREE);
  const haversine = (degrees: number): number => Math.sin((degrees * RADIANS_PER_DEGREE) / 2) ** 2;
  return {
    boxes: [boxAt(centre)],
    distanceKm(target) {
      if ("edges" in target) return distanceKm(centre, target);
      // Most questions come down to this, so it allocates nothing.
      const across = cosine * Math.cos(target.latitude * RADIANS_PER_DEGREE);
      const sum =
        haversine(target.latitude - centre.latitude) + across * haversine(target.longitude - centre.longitude);
      const km = 2 * MEAN_EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(sum)));
      return km < 1e-6 ? 0 : km;
    },
  };
}

export function geometryRegion(geometries: readonly Geometry[]): Region {
  const shapes = geometries.map(prepareShape);
  return {
    boxes: shapes.flatMap(boxesOfParts),
    distanceKm: (target) => Math.min(...shapes.map((shape) => distanceKm(shape, target))),
  };
}

/** A box's edges follow meridians and parallels. */
export function boxRegion(boxes: readonly Box[]): Region {
  const edges = lazy(() => prepareShape({ type: "MultiLineString", coordinates: boxes.map(outlineOf) }));
  const holds = ([longitude = 0, latitude = 0]: Position = []): boolean =>
    boxes.some((box) => boxHolds(box, latitude, longitude));
  return {
    boxes,
    distanceKm(target, limitKm) {
      if ("edges" in target) return target.paths.some(([first]) => holds(first)) ? 0 : distanceKm(edges(), target);
      if (boxes.some((box) => inBox(box, target))) return 0;
      const isPole = Math.abs(target.latitude) === 90;
      return limitKm > 0 || isPole ? distanceKm(edges(), target) : Number.POSITIVE_INFINITY;
    },
  };
}

function outlineOf({ south, north, west, east }: Box): Position[] {
  const width = east - west + (west > east ? 360 : 0);
  const steps = Math.max(1, Math.ceil(width / STEP_DEGREES));
  const longitudes = Array.from({ length: steps + 1 }, (_, step) => wrapLongitude(west + (width * step) / steps));
  // A side that runs from pole to pole needs a point between them.
  const middle = (south + north) / 2;
  return [
    ...longitudes.map((longitude) => [longitude, south]),
    [east, middle],
    ...longitudes.toReversed().map((longitude) => [longitude, north]),
    [west, middle],
    [west, south],
  ];
}
