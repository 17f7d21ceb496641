import { invalid } from "../../base/errors.js";
import { representativePoint } from "../../geo/borders.js";
import { chokepoints } from "../../reference/chokepoints.js";
import { countryByCode, countryByName } from "../../reference/countries.js";
import type { Place } from "./place.js";

export { DEFAULT_RADIUS_KM, type Place, type PlaceType } from "./place.js";

/** The places that a name, code or id may mean, best first. */
export async function searchPlaces(query: string, limit = 100): Promise<Place[]> {
  const country = countryByName(query) ?? countryByCode(query);
  const location = country && representativePoint(country.alpha2);
  if (country && location)
    return [
      { id: `country:${country.alpha2}`, name: country.name, type: "country", country: country.alpha2, location },
    ];
  return chokepoints
    .filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
    .slice(0, limit)
    .map(({ id, name, location, radiusKm }) => ({
      id: `chokepoint:${id}`,
      name,
      type: "chokepoint",
      location,
      radiusKm,
    }));
}

/** The one place that a name, code or id means. An ambiguous or unknown one is a 400. */
export async function resolvePlace(query: string): Promise<Place> {
  const [place, other] = await searchPlaces(query);
  if (!place || other) throw invalid(`place "${query}" is unknown or ambiguous.`);
  return place;
}
