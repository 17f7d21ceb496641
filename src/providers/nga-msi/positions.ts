import { round } from "../../base/numbers.js";
import type { ChartFigure } from "../../geo/chart-figure.js";
import type { Extent } from "../../geo/extent.js";
import { type Point, pointAt } from "../../geo/geometry.js";
import { radiusAfter } from "./radius.js";

// Degrees, minutes and perhaps seconds, allowing unambiguous typos: a space or a point for the hyphen, one
// digit of minutes, a decimal comma, the letter O for 0. Every repeat is bounded, so a search takes linear time.
const DIGIT = String.raw`[\dO]`;
// After another number, as in "41 30 15N", it is not known which are the degrees.
const SPACE = String.raw`(?<!\d[ .,-]{1,3}\d{1,3}) `;
// Typos are not accepted together with seconds: in "RIG 50 10-13.7N", the 50 is part of a name.
const SEPARATOR = String.raw`(?:-|(?: ?-{1,2} ?|${SPACE}|\.(?=\d\d\.\d))(?![\d.]{1,8}-))`;
const FRACTION = `(?:[.,]${DIGIT}{0,5})?`;
const ANGLE = `(${DIGIT}{1,3})${SEPARATOR}(${DIGIT}{1,2}${FRACTION})(?:-(${DIGIT}{1,2}${FRACTION}))? ?`;
const LATITUDE = `${ANGLE}([NS])`;
const LONGITUDE = `${ANGLE}([EW])`;
const AND = ",? (?:AND |TO )?(?:BETWEEN )?";
const FORMS = [
  // An area between two parallels and two meridians, in either order.
  [LATITUDE, LATITUDE, LONGITUDE, LONGITUDE].join(AND),
  `(?<=BETWEEN )${[LONGITUDE, LONGITUDE, LATITUDE, LATITUDE].join(AND)}`,
  `${LATITUDE}[,./-]? ?${LONGITUDE}`,
];
const PLACE = new RegExp(String.raw`(?<![\d-])(?=\d|\bO\d)(?:${FORMS.join("|")})`, "g");
// The O of "TO" is no digit.
const EACH_ANGLE = new RegExp(`(?<!T)${ANGLE}([NSEW])`, "g");
const LIKE_A_POSITION = /\d ?[NS],? \d{1,5}[-. ]?\d|\d-[\d.]{1,8}[A-Z]?,? \d{1,3}-[\d.]{1,8}[EW]\b/;

/** Which parallel and which meridian meet at each corner, going around an area. */
const CORNERS = [
  [0, 0],
  [0, 1],
  [1, 1],
  [1, 0],
] as const;

type Figure = "points" | "line" | "area";

/** The points, tracklines and areas of a message whose white space is collapsed. A position out of range is skipped. */
export function readShapes(text: string): ChartFigure[] {
  return readExtents(text).map(({ figure }) => figure);
}

/** The same figures, each with the distance that the text states round it. */
export function readExtents(text: string): Extent[] {
  const extents: Extent[] = [];
  let radiusKm = 0;
  let figure: Figure = "points";
  let open: ChartFigure | undefined;
  let readTo = 0;
  for (const match of text.matchAll(PLACE)) {
    const between = text.slice(readTo, match.index).replaceAll(" AND ", " ");
    readTo = match.index + match[0].length;
    // A bare label, such as "B.", starts another figure of the same kind.
    if (/[A-Z]{2}/.test(between)) [figure, radiusKm] = [figureAfter(between), radiusAfter(between)];
    if (figure === "points" || /[^, ]/.test(between)) open = undefined;
    const [point, ...otherCorners] = pointsOf(match[0]);
    if (!point) continue;
    if (otherCorners.length > 0) {
      extents.push({ figure: { points: [point, ...otherCorners], closed: true }, radiusKm });
      open = undefined;
      continue;
    }
    if (!open) {
      open = { points: [], closed: figure === "area" };
      extents.push({ figure: open, radiusKm });
    }
    open.points.push(point);
  }
  return extents;
}

/** Whether the text has what looks like a position, but which `readShapes` skips. */
export function hasUnreadPosition(text: string): boolean {
  return LIKE_A_POSITION.test(text.replace(PLACE, (place) => (pointsOf(place).length > 0 ? "@" : place)));
}

function figureAfter(words: string): Figure {
  const line = Math.max(words.lastIndexOf("TRACKLINE"), words.lastIndexOf("JOINING"));
  const area = words.lastIndexOf("BOUND");
  return area > line ? "area" : line >= 0 ? "line" : "points";
}

/** One position, or the four corners of an area. None when any is out of range. */
function pointsOf(place: string): Point[] {
  const angles = [...place.matchAll(EACH_ANGLE)];
  const [latitudes, longitudes] = ["NS", "EW"].map((sides) =>
    angles.filter(([angle]) => sides.includes(angle.slice(-1))).map(toDegrees),
  );
  const corners = (angles.length === 2 ? CORNERS.slice(0, 1) : CORNERS).map(([parallel, meridian]) =>
    pointAt(latitudes?.[parallel], longitudes?.[meridian]),
  );
  return corners.every((corner) => corner !== undefined) ? corners : [];
}

function toDegrees([, degrees, minutes, seconds, hemisphere]: RegExpMatchArray): number | undefined {
  const numberOf = (digits = "0"): number => Number(digits.replaceAll("O", "0").replace(",", "."));
  // Exactly 60 is accepted, as it results from rounding up.
  if (numberOf(minutes) > 60 || numberOf(seconds) > 60) return undefined;
  const size = numberOf(degrees) + numberOf(minutes) / 60 + numberOf(seconds) / 3600;
  return round(hemisphere === "S" || hemisphere === "W" ? -size : size, 5);
}
