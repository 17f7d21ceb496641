import type { TravelAdvisory } from "../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import { countryByCode, countryByName } from "../../reference/countries.js";
import { nameKey } from "../../reference/country-names.js";

type Destination = Pick<TravelAdvisory, "id" | "issuer" | "destination" | "countries" | "isPartOfCountry">;

const byNameKey = <Value>(table: Record<string, Value>): ReadonlyMap<string, Value> =>
  new Map(Object.entries(table).map(([name, value]) => [nameKey(name), value]));

const PARTS = byNameKey({
  Bonaire: "BQ",
  "British Antarctic Territory": "AQ",
  Gaza: "PS",
  Saba: "BQ",
  "Sint Eustatius": "BQ",
  "West Bank": "PS",
});

/** The issuers' own spellings, and destinations of several countries. */
const OTHER_DESTINATIONS = byNameKey({
  "Antarctica/British Antarctic Territory": ["AQ"],
  "Bonaire/St Eustatius/Saba": ["BQ"],
  "Cook Islands, Tokelau and Niue": ["CK", "NU", "TK"],
  "French West Indies": ["BL", "GP", "MF", "MQ"],
  "Israel, the West Bank and Gaza": ["IL", "PS"],
  // Hong Kong and Macau have advisories of their own.
  "Mainland China, Hong Kong & Macau": ["CN"],
  "Pitcairn Island": ["PN"],
  "St Maarten": ["SX"],
  "St Martin and St Barthélemy": ["BL", "MF"],
});

/** `code` is an ISO code to use when the name is not known. */
export function destinationOf(issuer: string, destination: string, code = ""): Destination {
  const key = nameKey(destination);
  const partOf = PARTS.get(key);
  const named = partOf ? undefined : countryByName(destination)?.alpha2;
  const alpha2 = partOf ?? named ?? countryByCode(code)?.alpha2;
  return {
    id: `${issuer}-${named ?? key}`.toLowerCase(),
    issuer,
    destination,
    countries: OTHER_DESTINATIONS.get(key)?.slice() ?? (alpha2 ? [alpha2] : []),
    isPartOfCountry: partOf !== undefined,
  };
}

/** A filter by country cannot find these, so the source must say so. */
export function noteOfUnplaced(advisories: readonly TravelAdvisory[]): string | undefined {
  const names = advisories.filter(({ countries }) => countries.length === 0).map(({ destination }) => destination);
  return names.length > 0 ? `No country is known for: ${names.slice(0, 10).join("; ")}` : undefined;
}
