import type { Cyclone } from "../../gen/worldmon/hazard/v1/cyclones_pb.js";
import { distanceKm } from "../geo/geometry.js";

export const KMH_PER_KNOT = 1.852;
export const TROPICAL_STORM_KNOTS = 34;
/** Where categories 1 to 5 start. */
export const CATEGORY_KNOTS = [64, 83, 96, 113, 137] as const;

/** A fast storm covers this between two advisories, and one provider may learn its name before the other. */
const SAME_WITHIN_KM = 400;
/** Basins reuse names, and unnamed storms are numbered in each. */
const SAME_NAME_WITHIN_KM = 2000;

export function categoryOf(windKnots: number): number | undefined {
  return CATEGORY_KNOTS.filter((least) => windKnots >= least).length || undefined;
}

/** Whether two providers' records are of one storm. */
export function isSameStorm(a: Cyclone, b: Cyclone): boolean {
  if (!a.location || !b.location) return false;
  const km = distanceKm(a.location, b.location);
  if (a.name && a.name.toLowerCase() === b.name.toLowerCase()) return km <= SAME_NAME_WITHIN_KM;
  return km <= SAME_WITHIN_KM && !a.endedAt && !b.endedAt;
}

/** One record a storm: GDACS's, with the present state from NHC's unless that is the older. */
export function mergeCyclones(fromGdacs: readonly Cyclone[], fromNhc: readonly Cyclone[]): Cyclone[] {
  const pairs = fromGdacs.flatMap((base) =>
    fromNhc.filter((nhc) => isSameStorm(base, nhc)).map((nhc) => ({ base, nhc })),
  );
  const isNamedAlike = ({ base, nhc }: (typeof pairs)[number]): number => Number(base.name === nhc.name);
  const partners = new Map<Cyclone, Cyclone>();
  const alone = new Set(fromNhc);
  for (const { base, nhc } of pairs.sort((a, b) => isNamedAlike(b) - isNamedAlike(a)))
    if (!partners.has(base) && alone.delete(nhc)) partners.set(base, nhc);
  return [...fromGdacs.map((base) => withAdvisory(base, partners.get(base))), ...alone];
}

function withAdvisory(base: Cyclone, nhc: Cyclone | undefined): Cyclone {
  if (!nhc) return base;
  const relatedIds = [nhc.id];
  if (nhc.observedAt < base.observedAt) return { ...base, relatedIds };
  const {
    name,
    classification,
    location,
    observedAt,
    endedAt,
    windKnots,
    windKmh,
    category,
    pressureHpa,
    headingDegrees,
  } = nhc;
  const present = {
    name,
    classification,
    location,
    observedAt,
    endedAt,
    windKnots,
    windKmh,
    category,
    pressureHpa,
    headingDegrees,
  };
  return { ...base, ...present, relatedIds, countries: [...new Set([...base.countries, ...nhc.countries])].sort() };
}
