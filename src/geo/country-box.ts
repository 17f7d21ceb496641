import { countriesWithin } from "./borders.js";
import { type Box, inBox, splitAtAntimeridian } from "./box.js";
import type { Point } from "./geometry.js";

const countriesByBox = new WeakMap<Box, ReadonlySet<string>>();

/** Whether any part of the country, given as alpha-2, is in the box. */
export function boxTouchesCountry(box: Box, alpha2: string): boolean {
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
