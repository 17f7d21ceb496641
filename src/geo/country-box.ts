import { countriesWithin, representativePoint } from "./borders.js";
import { type Box, inBox, splitAtAntimeridian } from "./box.js";
import type { Circle } from "./circle.js";
import { countryRegion } from "./country-region.js";
import { distanceKm, type Point } from "./geometry.js";

const countriesByBox = new WeakMap<Box, ReadonlySet<string>>();
const touchesByCircle = new WeakMap<Circle, Map<string, boolean>>();

function circleTouchesCountry(circle: Circle, alpha2: string): boolean {
  const known = touchesByCircle.get(circle) ?? new Map<string, boolean>();
  touchesByCircle.set(circle, known);
  let touches = known.get(alpha2);
  if (touches === undefined) {
    const { centre, radiusKm } = circle;
    const inland = representativePoint(alpha2);
    // The point settles most countries of a wide circle, without preparing their outlines.
    touches =
      inland !== undefined &&
      (distanceKm(centre, inland) <= radiusKm || countryRegion(alpha2).distanceKm(centre, radiusKm) <= radiusKm);
    known.set(alpha2, touches);
  }
  return touches;
}

/** Whether any part of the country, given as alpha-2, is in the box. */
export function boxTouchesCountry(box: Box, alpha2: string): boolean {
  if (box.circle) return circleTouchesCountry(box.circle, alpha2);
  const countries = countriesByBox.get(box) ?? new Set(splitAtAntimeridian(box).flatMap(countriesWithin));
  countriesByBox.set(box, countries);
  return countries.has(alpha2);
}

/**
 * A record about a whole country, or located only by country, matches every box that touches that country.
 * `wholeCountry` is undefined for a record that has a position of its own.
 */
export function inBoxOrCountry(
  box: Box | undefined,
  point: Point | undefined,
  wholeCountry: string | undefined,
): boolean {
  if (!box || inBox(box, point)) return true;
  return !!wholeCountry && boxTouchesCountry(box, wholeCountry);
}
