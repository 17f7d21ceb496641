import { type ChartFigure, shapeOfFigure } from "./chart-figure.js";
import type { Point } from "./geometry.js";
import { contains } from "./shape.js";

/** country-coder maps who controls an area. These are its areas, by id, that ISO 3166 files under another code. */
export const ALPHA2_BY_AREA_ID: ReadonlyMap<string, string> = new Map([
  ["Q7835", "UA"], // Crimea
  ["Q23681", "CY"], // Northern Cyprus
]);

interface Correction {
  mappedAs: string;
  recognisedAs: string;
  /** Applies only within `mappedAs`, so just the side facing that country's own land has to be accurate. */
  outline: ChartFigure;
}

function area(corners: [latitude: number, longitude: number][]): ChartFigure {
  return { closed: true, points: corners.map(([latitude, longitude]) => ({ latitude, longitude })) };
}

// biome-ignore format: an outline reads best as a run of corners
export const CORRECTIONS: readonly Correction[] = [
  // Western Sahara begins at 27°40'N.
  { mappedAs: "MA", recognisedAs: "EH", outline: area([[27.6667, -18], [27.6667, -8], [20, -8], [20, -18]]) },
  // The Golan Heights (Security Council resolution 497), drawn to within about 2 km.
  {
    mappedAs: "IL",
    recognisedAs: "SY",
    outline: area([
      [33.4, 35.62], [33.26, 35.62], [33.24, 35.675], [33.18, 35.672], [33.1, 35.66], [33.01, 35.632], [32.9, 35.625],
      [32.86, 35.652], [32.8, 35.652], [32.74, 35.66], [32.67, 35.65], [32.67, 36], [33.4, 36],
    ]),
  },
  // East Jerusalem (resolution 478), along the 1949 armistice line to within about 1 km.
  {
    mappedAs: "IL",
    recognisedAs: "PS",
    outline: area([
      [31.9, 35.17], [31.815, 35.17], [31.808, 35.205], [31.8, 35.225], [31.783, 35.227], [31.777, 35.226],
      [31.765, 35.229], [31.745, 35.225], [31.738, 35.2], [31.738, 35.17], [31.7, 35.17], [31.7, 35.3], [31.9, 35.3],
    ]),
  },
];

/** The country that the UN recognises at a point which country-coder places in `mappedAs`. */
export function recognisedAlpha2(mappedAs: string, point: Point): string {
  const correction = CORRECTIONS.find(
    (each) => each.mappedAs === mappedAs && contains(shapeOfFigure(each.outline), point),
  );
  return correction?.recognisedAs ?? mappedAs;
}
