import type { Polygon } from "geojson";
import { lazy } from "../base/lazy.js";
import type { Point } from "../base/point.js";
import { SEA_TABLE } from "./sea-outlines.js";

export interface Sea {
  /** Stable, such as `black-sea`. */
  readonly id: string;
  readonly name: string;
  readonly otherNames: readonly string[];
  readonly location: Point;
  readonly outline: Polygon;
}

function positionOf(text: string): [longitude: number, latitude: number] {
  const [latitude, longitude] = text.split(",");
  return [Number(longitude), Number(latitude)];
}

function readSea(entry: string): Sea {
  const [names = "", numbers = ""] = entry.split(" | ");
  const [name = "", ...otherNames] = names.split("; ");
  const [[longitude, latitude] = [0, 0], ...corners] = numbers.split(/\s+/).map(positionOf);
  return {
    id: name.toLowerCase().replaceAll(" ", "-"),
    name,
    otherNames,
    location: { latitude, longitude },
    outline: { type: "Polygon", coordinates: [[...corners, ...corners.slice(0, 1)]] },
  };
}

export const allSeas = lazy((): readonly Sea[] => SEA_TABLE.trim().split("\n\n").map(readSea));
