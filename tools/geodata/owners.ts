import { addTo, keyOfLargest } from "../../src/base/maps.js";
import { representativePoint } from "../../src/geo/borders.js";
import type { Settlements } from "../../src/geo/geodata.js";
import { type Land, spansAt } from "../../src/geo/land.js";
import { allCountries, countryByCode } from "../../src/reference/countries.js";
import type { Outline } from "./outlines.js";

/** Each outline's alpha-2 code, or "": by the one interior point it holds, or else by most of its settlements. */
export function ownersOf(outlines: readonly Outline[], land: Land, settlements: Settlements): string[] {
  const byInteriorPoint = new Map<number, string | undefined>();
  for (const { alpha2 } of allCountries()) {
    const point = representativePoint(alpha2);
    const outline = point && outlineAt(land, point.latitude, point.longitude);
    if (outline !== undefined) byInteriorPoint.set(outline, byInteriorPoint.has(outline) ? undefined : alpha2);
  }
  const votes = outlines.map(() => new Map<string, number>());
  for (const [index, country] of settlements.countries.entries()) {
    const outline = outlineAt(land, settlements.latitudes[index] as number, settlements.longitudes[index] as number);
    if (outline !== undefined) addTo(votes[outline] as Map<string, number>, country, 1);
  }
  // Natural Earth maps control, and counts French Guiana as France, so its own code is the last resort.
  return outlines.map(
    ({ numeric = "" }, index) =>
      byInteriorPoint.get(index) ??
      keyOfLargest(votes[index] as Map<string, number>) ??
      countryByCode(numeric)?.alpha2 ??
      "",
  );
}

function outlineAt(land: Land, latitude: number, longitude: number): number | undefined {
  const spans = spansAt(land, longitude);
  for (let at = 0; at < spans.length; at += 3) {
    if (latitude >= (spans[at] as number) && latitude <= (spans[at + 1] as number)) return spans[at + 2];
  }
  return undefined;
}
