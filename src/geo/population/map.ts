import { lazy } from "../../base/lazy.js";
import { addTo, keyOfLargest } from "../../base/maps.js";
import { Slice } from "../../base/slices.js";
import { allCountries, countryByCode } from "../../reference/countries.js";
import { representativePoint } from "../borders.js";
import { type Land, outlineAt, traceLand } from "./land.js";
import { readOutlines } from "./outlines.js";
import { readSettlements, type Settlements } from "./settlements.js";

/** Where people live, and whose land is where. Countries are alpha-2 codes. */
export interface PopulationMap {
  readonly settlements: Settlements;
  readonly land: Land;
  /** Each outline's country, or "". */
  readonly owners: readonly string[];
  readonly settledByCountry: ReadonlyMap<string, number>;
  readonly areaKm2ByCountry: ReadonlyMap<string, number>;
}

/** The outlines that hold the interior point of one country, and no other's. */
function homelandsOf(land: Land): Map<number, string | undefined> {
  const homelands = new Map<number, string | undefined>();
  for (const { alpha2 } of allCountries()) {
    const point = representativePoint(alpha2);
    const outline = point && outlineAt(land, point.latitude, point.longitude);
    if (outline !== undefined) homelands.set(outline, homelands.has(outline) ? undefined : alpha2);
  }
  return homelands;
}

/** Built on first use, in slices. */
export const populationMap = lazy(async (): Promise<PopulationMap> => {
  const settlements = await readSettlements();
  const outlines = await readOutlines();
  const land = await traceLand(outlines);
  const settledByCountry = new Map<string, number>();
  const votes = outlines.map(() => new Map<string, number>());
  const slice = new Slice();
  for (const [index, country] of settlements.countries.entries()) {
    addTo(settledByCountry, country, settlements.populations[index] as number);
    const outline = outlineAt(land, settlements.latitudes[index] as number, settlements.longitudes[index] as number);
    if (outline !== undefined) addTo(votes[outline] as Map<string, number>, country, 1);
    if (slice.spent()) await slice.next();
  }
  const homelands = homelandsOf(land);
  // Natural Earth maps control, and counts French Guiana as France, so its own code is the last resort.
  const owners = outlines.map(
    ({ numeric = "" }, index) =>
      homelands.get(index) ?? keyOfLargest(votes[index] as Map<string, number>) ?? countryByCode(numeric)?.alpha2 ?? "",
  );
  const areaKm2ByCountry = new Map<string, number>();
  for (const [index, owner] of owners.entries()) addTo(areaKm2ByCountry, owner, land.areasKm2[index] as number);
  return { settlements, land, owners, settledByCountry, areaKm2ByCountry };
});
