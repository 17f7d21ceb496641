import { addTo, keyOfLargest } from "../base/maps.js";
import { countryAt } from "../geo/borders.js";
import type { PopulationMap, Settlements } from "../geo/geodata.js";
import { distanceKm, KM_PER_DEGREE, MEAN_EARTH_RADIUS_KM, type Point } from "../geo/geometry.js";
import { landWithin } from "../geo/land.js";
import { countryByCode } from "../reference/countries.js";

/** Settlements are modelled as discs of this density, so a circle that crosses a city counts part of it. */
const SETTLED_PER_KM2 = 10_000;

export interface Exposure {
  exposedPopulation: bigint;
  settlementPopulation: bigint;
  densityPerKm2: number;
  nearestCountry: string;
  settlementsOnly: boolean;
}

/** The share of a disc that lies within a circle whose centre is `apart` from its own. */
export function shareInside(disc: number, circle: number, apart: number): number {
  if (apart >= disc + circle) return 0;
  if (apart <= Math.abs(circle - disc)) return Math.min(1, (circle / disc) ** 2);
  const segment = (own: number, other: number): number => {
    const angle = 2 * Math.acos(Math.max(-1, Math.min(1, (apart ** 2 + own ** 2 - other ** 2) / (2 * apart * own))));
    return (own ** 2 * (angle - Math.sin(angle))) / 2;
  };
  return (segment(disc, circle) + segment(circle, disc)) / (Math.PI * disc ** 2);
}

function countSettlements(
  { latitudes, longitudes, populations, countries }: Settlements,
  centre: Point,
  radiusKm: number,
  hasLand: boolean,
): { peopleByCountry: Map<string, number>; nearestCountry: string } {
  const peopleByCountry = new Map<string, number>();
  let nearest = { km: Infinity, country: "" };
  for (let index = 0; index < populations.length; index++) {
    const latitude = latitudes[index] as number;
    const people = populations[index] as number;
    const discKm = Math.sqrt(people / SETTLED_PER_KM2 / Math.PI);
    // Latitude alone rules out most places, at a fraction of the cost of a distance.
    if (Math.abs(latitude - centre.latitude) * KM_PER_DEGREE > Math.max(radiusKm + discKm, nearest.km)) continue;
    const km = distanceKm(centre, { latitude, longitude: longitudes[index] as number });
    const country = countries[index] as string;
    if (km < nearest.km) nearest = { km, country };
    // A port's disc spills into the sea, where nobody lives.
    const share = hasLand || km <= radiusKm ? shareInside(discKm, radiusKm, km) : 0;
    if (share > 0) addTo(peopleByCountry, country, people * share);
  }
  return { peopleByCountry, nearestCountry: nearest.country };
}

/** `populations` is by alpha-2 code. A country that it lacks contributes only its settlements. */
export function estimateExposure(
  map: PopulationMap,
  populations: ReadonlyMap<string, number>,
  centre: Point,
  radiusKm: number,
): Exposure {
  const landByCountry = new Map<string, number>();
  for (const [outline, km2] of landWithin(map.land, centre, radiusKm))
    addTo(landByCountry, map.owners[outline] ?? "", km2);
  const { peopleByCountry, nearestCountry } = countSettlements(
    map.settlements,
    centre,
    radiusKm,
    landByCountry.size > 0,
  );
  let [settled, scattered] = [0, 0];
  for (const [country, people] of peopleByCountry) {
    // Where places overlap or have shrunk, they add up to more than their country, and are scaled down to it.
    settled +=
      people * Math.min(1, (populations.get(country) ?? Infinity) / (map.settledByCountry.get(country) as number));
  }
  for (const [country, km2] of landByCountry) {
    const others = Math.max(0, (populations.get(country) ?? 0) - (map.settledByCountry.get(country) ?? 0));
    scattered += (others * km2) / (map.areaKm2ByCountry.get(country) as number);
  }
  const mainCountry = keyOfLargest(landByCountry) ?? keyOfLargest(peopleByCountry);
  const circleKm2 = 4 * Math.PI * (MEAN_EARTH_RADIUS_KM * Math.sin(radiusKm / MEAN_EARTH_RADIUS_KM / 2)) ** 2;
  return {
    exposedPopulation: BigInt(Math.round(settled + scattered)),
    settlementPopulation: BigInt(Math.round(settled)),
    densityPerKm2: Math.round((settled + scattered) / circleKm2) || 0,
    nearestCountry: (countryAt(centre) ?? countryByCode(nearestCountry))?.alpha3 ?? "",
    settlementsOnly: mainCountry !== undefined && !populations.has(mainCountry),
  };
}
