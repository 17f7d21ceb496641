import type {
  Point as GeoJsonPoint,
  LineString,
  MultiLineString,
  MultiPoint,
  MultiPolygon,
  Polygon,
  Position,
} from "geojson";
import { arcBetween, NEGLIGIBLE_LENGTH, type Vector } from "./arc.js";
import { type ArcTree, joinTrees, leafOf, shortestChord } from "./arc-tree.js";
import { type Box, widenBox } from "./box.js";
import { KM_PER_DEGREE, MEAN_EARTH_RADIUS_KM, type Point, toPosition, toVector, wrapLongitude } from "./geometry.js";
import { type RingTest, ringTest } from "./ring.js";

export type Geometry = GeoJsonPoint | MultiPoint | LineString | MultiLineString | Polygon | MultiPolygon;

/** What a distance is measured from. */
interface Parts {
  /** Every point, line and ring. */
  readonly paths: readonly Position[][];
  readonly edges: ArcTree;
  /** For each polygon, its outer ring and then its holes. */
  readonly polygons: readonly RingTest[][];
}

/** A geometry prepared for many queries. Its edges are great circles, and its rings may wind either way. */
export interface Shape extends Parts {
  readonly geometry: Geometry;
  readonly bounds: Box;
}

/** Takes valid GeoJSON: rings are closed, and no edge joins antipodes. An empty geometry is a RangeError. */
export function prepareShape(geometry: Geometry): Shape {
  const groups = pathsOf(geometry);
  const paths = groups.flat();
  if (paths.length === 0 || paths.some((path) => path.length === 0))
    throw new RangeError(`The ${geometry.type} is empty, or has an empty part.`);
  const indexed = groups.map((group) => group.map((path) => ({ path, edges: edgesOf(path) })));
  const trees = indexed.flat().map(({ edges }) => edges);
  const azimuth = ({ centre }: ArcTree): number => Math.atan2(centre[1], centre[0]);
  const parts = {
    paths,
    edges: joinTrees(trees.sort((a, b) => azimuth(a) - azimuth(b))),
    polygons: geometry.type.endsWith("Polygon")
      ? indexed.map((rings) => rings.map(({ path, edges }) => ringTest(path, edges)))
      : [],
  };
  return { ...parts, geometry, bounds: boundsOf(parts) };
}

/** The great-circle distance between the nearest parts of the two: 0 when they touch or one is inside the other. */
export function distanceKm(a: Shape | Point, b: Shape | Point): number {
  return kmBetween("edges" in a ? a : partsOfPoint(toPosition(a)), "edges" in b ? b : partsOfPoint(toPosition(b)));
}

/** Whether the point is inside one of the shape's polygons. On an edge it may be either; `distanceKm` gives 0 there. */
export function contains(shape: Shape, point: Point): boolean {
  return isInside(shape, toPosition(point));
}

/** A box that holds every point within `radiusKm` of the shape. */
export function boundsWithin(shape: Shape, radiusKm: number): Box {
  return widenBox(shape.bounds, radiusKm);
}

function pathsOf({ type, coordinates }: Geometry): Position[][][] {
  switch (type) {
    case "Point":
      return [[coordinates.length > 0 ? [coordinates] : []]];
    case "MultiPoint":
      return [coordinates.map((position) => [position])];
    case "LineString":
      return [[coordinates]];
    case "MultiLineString":
    case "Polygon":
      return [coordinates];
    case "MultiPolygon":
      return coordinates;
  }
}

function edgesOf(path: Position[]): ArcTree {
  const vectors = path.map(toVector);
  const ends = vectors.length > 1 ? vectors.slice(1) : vectors;
  return joinTrees(ends.map((to, index) => leafOf(arcBetween(vectors[index] as Vector, to))));
}

function partsOfPoint(position: Position): Parts {
  return { paths: [[position]], edges: edgesOf([position]), polygons: [] };
}

function isInside({ polygons }: Parts, position: Position): boolean {
  return polygons.some((rings) => rings[0]?.(position) && rings.findLastIndex((ring) => ring(position)) === 0);
}

function kmBetween(a: Parts, b: Parts): number {
  // A path that meets no edge is wholly inside or outside, so its first vertex decides.
  const startsInside = ({ paths }: Parts, other: Parts): boolean =>
    paths.some(([first]) => isInside(other, first as Position));
  if (startsInside(a, b) || startsInside(b, a)) return 0;
  const chord = shortestChord(a.edges, b.edges);
  return chord <= NEGLIGIBLE_LENGTH ? 0 : 2 * MEAN_EARTH_RADIUS_KM * Math.asin(Math.min(1, chord / 2));
}

function boundsOf(parts: Parts): Box {
  // Measuring from the poles allows for edges that bulge towards one, and for polygons that hold one.
  const north = 90 - kmBetween(partsOfPoint([0, 90]), parts) / KM_PER_DEGREE;
  const south = kmBetween(partsOfPoint([0, -90]), parts) / KM_PER_DEGREE - 90;
  const span = north === 90 || south === -90 ? undefined : longitudeSpan(parts.paths);
  // A metre is added for rounding.
  return widenBox({ south, north, west: -180, east: 180, ...span }, 0.001);
}

/** All but the widest gap between the paths; undefined when they leave none. */
function longitudeSpan(paths: readonly Position[][]): { west: number; east: number } | undefined {
  const ranges = paths.map(longitudeRange).sort((a, b) => a.west - b.west);
  let reached = ranges.reduce((most, { east }) => Math.max(most, east - 360), Number.NEGATIVE_INFINITY);
  let [widestGap, span]: [number, { west: number; east: number }?] = [0];
  for (const { west, east } of ranges) {
    if (west - reached > widestGap) [widestGap, span] = [west - reached, { west, east: wrapLongitude(reached) }];
    reached = Math.max(reached, east);
  }
  return span;
}

/** `west` is within -180 to 180, and `east` runs on past 180. */
function longitudeRange(path: Position[]): { west: number; east: number } {
  let current = path[0]?.[0] as number;
  let [west, east] = [current, current];
  for (const [longitude] of path) {
    current += wrapLongitude((longitude as number) - current);
    [west, east] = [Math.min(west, current), Math.max(east, current)];
  }
  return { west: wrapLongitude(west), east: wrapLongitude(west) + east - west };
}
