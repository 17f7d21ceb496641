import {
  WeatherAlert_ShapePrecision as Precision,
  type WeatherAlert,
} from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { round } from "../../base/numbers.js";
import type { Point } from "../../base/point.js";
import { centroid } from "../../geo/geometry.js";
import type { Message } from "./message.js";
import { outlineOf, type Ring, ringsOfBox } from "./outlines.js";
import { boxesRoundZone } from "./regions.js";

/** Forecasters draw 20 corners at most. A shape with many more is a copy of a zone's. */
const MAX_DRAWN_POSITIONS = 40;

interface Part {
  rings: Ring[];
  precision: Precision;
}

const regionOf = (zone: string): Part => ({
  rings: boxesRoundZone(zone).flatMap(ringsOfBox),
  precision: Precision.REGION,
});

function partsOf({ rings, zonePaths, zoneCodes }: Message, outlines: ReadonlyMap<string, Ring[]>): Part[] {
  if (rings.flat().length > MAX_DRAWN_POSITIONS) return [{ rings: outlineOf(rings), precision: Precision.ZONE }];
  if (rings.length > 0) return [{ rings, precision: Precision.POLYGON }];
  if (zoneCodes.length === 0) return [regionOf("")];
  return zoneCodes.map((code) => {
    const outline = outlines.get(zonePaths.find((path) => path.endsWith(code)) ?? "");
    return outline?.length ? { rings: outline, precision: Precision.ZONE } : regionOf(code);
  });
}

/** A hazard always has a shape. It is as precise as its coarsest part, and does not depend on the messages' order. */
export function shapeOf(
  messages: readonly Message[],
  outlines: ReadonlyMap<string, Ring[]>,
): Pick<WeatherAlert, "geometry" | "shapePrecision"> & { location: Point | undefined } {
  const parts = messages.flatMap((message) => partsOf(message, outlines));
  const ringsByText = new Map(parts.flatMap(({ rings }) => rings).map((ring) => [JSON.stringify([ring]), ring]));
  const rings = [...ringsByText.values()];
  const polygons = [...ringsByText.keys()].sort();
  const middle = centroid(
    rings.flatMap((ring) => ring.slice(1)).map(([longitude, latitude]) => ({ latitude, longitude })),
  );
  return {
    geometry: `{"type":"MultiPolygon","coordinates":[${polygons.join(",")}]}`,
    shapePrecision: Math.max(...parts.map(({ precision }) => precision)),
    location: middle && { latitude: round(middle.latitude, 2), longitude: round(middle.longitude, 2) },
  };
}
