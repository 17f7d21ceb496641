import type { Box } from "../../geo/box.js";
import type { Point } from "../../geo/geometry.js";
import type { Geometry } from "../../geo/shape.js";

export type PlaceType = "country" | "sea" | "chokepoint" | "theater" | "city" | "airport";

export interface Place {
  /** Stable: its type, a colon and its code, such as `country:SD`, `chokepoint:hormuz` or `city:703448`. */
  readonly id: string;
  readonly name: string;
  readonly type: PlaceType;
  /** Alpha-2. Unset for seas, chokepoints and theaters. */
  readonly country?: string | undefined;
  /** A city's state, in the United States. */
  readonly province?: string | undefined;
  readonly population?: number | undefined;
  readonly location: Point;
  /** The default radius of a place that is a point. */
  readonly radiusKm?: number;
  /** A sea's coarse outline. A country's is large, and comes from `countryShape`. */
  readonly geometry?: Geometry;
  /** A theater's extent. */
  readonly boxes?: readonly Box[];
}

/** A place, and what it is called. */
export interface Entry {
  readonly place: Place;
  readonly names: readonly string[];
  readonly codes?: readonly string[];
}
