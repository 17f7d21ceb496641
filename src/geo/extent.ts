import { geoArea, geoCircle, geoRotation } from "d3-geo";
import type { GeometryCollection, Position } from "geojson";
import { round } from "../base/numbers.js";
import { type ChartFigure, pathOfFigure } from "./chart-figure.js";
import { KM_PER_DEGREE, RADIANS_PER_DEGREE, wrapLongitude } from "./geometry.js";
import type { Geometry } from "./shape.js";

/** A figure and everything within a distance of it. */
export interface Extent {
  figure: ChartFigure;
  radiusKm: number;
}

/** A circle is drawn with a corner at every such angle, just outside it, so that it loses none of its area. */
const CORNER_DEGREES = 10;
/** About a metre. */
const DECIMALS = 5;

/** The extents as GeoJSON, with circles and corridors as polygons. Undefined when there are none. */
export function geometryOfExtents(extents: readonly Extent[]): Geometry | GeometryCollection | undefined {
  const parts = extents.flatMap(partsOf);
  const points = parts.flatMap((part) => (part.type === "Point" ? [part.coordinates] : []));
  if (parts.length <= 1) return parts[0];
  if (points.length === parts.length) return { type: "MultiPoint", coordinates: points };
  // The polygons of a MultiPolygon may not overlap, and these often do.
  return { type: "GeometryCollection", geometries: parts };
}

function partsOf({ figure, radiusKm }: Extent): Geometry[] {
  const { points } = figure;
  const isArea = figure.closed && new Set(points.map((point) => `${point.latitude} ${point.longitude}`)).size >= 3;
  const path = pathOfFigure({ points, closed: isArea }).map(rounded);
  const start = path[0] as Position;
  if (radiusKm === 0 && !isArea)
    return [path.length > 1 ? { type: "LineString", coordinates: path } : { type: "Point", coordinates: start }];
  const inside = isArea ? [polygonOf(path)] : [];
  if (radiusKm === 0) return inside;
  const degrees = radiusKm / KM_PER_DEGREE / Math.cos((CORNER_DEGREES / 2) * RADIANS_PER_DEGREE);
  if (path.length === 1) return [polygonOf(circleAround(start, degrees))];
  const legs = points.slice(isArea ? 0 : 1).map((to, index) => [points.at(isArea ? index - 1 : index) ?? to, to]);
  const corridors = legs.map((ends) => pathOfFigure({ points: ends, closed: false })).filter((leg) => leg.length > 1);
  return [...inside, ...corridors.map((leg) => polygonOf(corridorAlong(leg, degrees)))];
}

function circleAround(centre: Position, degrees: number): Position[] {
  const circle = geoCircle()
    .center(centre as [number, number])
    .radius(degrees)
    .precision(CORNER_DEGREES);
  return circle().coordinates[0] as Position[];
}

/** Round one leg of constant course: up its left side, round its end, and back. */
function corridorAlong(leg: Position[], degrees: number): Position[] {
  const side = (steps: Position[]): Position[] => {
    const [[fromX = 0, fromY = 0] = [], [toX = 0, toY = 0] = []] = steps;
    const offset = ([longitude = 0, latitude = 0]: Position, turn: number): Position => {
      const east = wrapLongitude(toX - fromX) * Math.cos(latitude * RADIANS_PER_DEGREE);
      const bearing = Math.atan2(east, toY - fromY) / RADIANS_PER_DEGREE + turn;
      return geoRotation([-longitude, -latitude, bearing]).invert([0, degrees]);
    };
    const turns = Array.from({ length: 180 / CORNER_DEGREES - 1 }, (_, at) => (at + 1) * CORNER_DEGREES - 90);
    return [...steps.map((step) => offset(step, -90)), ...turns.map((turn) => offset(steps.at(-1) as Position, turn))];
  };
  const ring = [...side(leg), ...side(leg.toReversed())];
  return [...ring, ...ring.slice(0, 1)];
}

/** Counterclockwise, as RFC 7946 asks, which d3 takes for the larger side. */
function polygonOf(positions: Position[]): Geometry {
  const open = positions.slice(0, -1).map(rounded);
  const ring = [...open, ...open.slice(0, 1)];
  const isClockwise = geoArea({ type: "Polygon", coordinates: [ring] }) < 2 * Math.PI;
  return { type: "Polygon", coordinates: [isClockwise ? ring.reverse() : ring] };
}

function rounded(position: Position): Position {
  return position.map((degrees) => round(degrees, DECIMALS));
}
