import { lazy, loadPackage } from "../base/lazy.js";
import { nameKey, OTHER_NAMES, SHORT_NAMES } from "./country-names.js";
import { ALPHA2_BY_FIPS } from "./fips-codes.js";

/** An ISO 3166-1 country or territory, or Kosovo. */
export interface Country {
  readonly alpha2: string;
  readonly alpha3: string;
  /** Three digits; empty for Kosovo, which has no ISO number. */
  readonly numeric: string;
  /** The short English name. */
  readonly name: string;
}

type CodeRow = [alpha2: string, alpha3: string, numeric: string];

/** Codes outside ISO 3166-1 that name exactly one country. */
const ALPHA2_BY_INFORMAL_CODE: Readonly<Record<string, string>> = { UK: "GB", XKK: "XK" };

const countries = lazy((): readonly Country[] => {
  const rows = loadPackage<CodeRow[]>("i18n-iso-countries/codes.json");
  return Object.freeze(rows.map(toCountry).sort((a, b) => (a.alpha2 < b.alpha2 ? -1 : 1)));
});

const countriesByCode = lazy(
  () => new Map(countries().flatMap((country) => keyed(country, [country.alpha2, country.alpha3, country.numeric]))),
);

const countriesByName = lazy(
  () =>
    new Map([
      ...countries().flatMap((country) => keyed(country, [country.name, ...libraryNames(country.alpha2)].map(nameKey))),
      // Last, so that they settle names which the library gives to two countries.
      ...countries().flatMap((country) => keyed(country, (OTHER_NAMES[country.alpha2] ?? []).map(nameKey))),
    ]),
);

/** Every country, ordered by alpha-2 code. */
export function allCountries(): readonly Country[] {
  return countries();
}

/** Finds a country by alpha-2, alpha-3 or numeric code, in any case and with or without leading zeros. */
export function countryByCode(text: string): Country | undefined {
  const code = text.trim();
  if (/^\d{1,3}$/.test(code)) return countriesByCode().get(code.padStart(3, "0"));
  const letters = asciiUpperCase(code);
  return countriesByCode().get(ALPHA2_BY_INFORMAL_CODE[letters] ?? letters);
}

/** Finds a country by its whole English name, ignoring case, accents and punctuation. */
export function countryByName(text: string): Country | undefined {
  return countriesByName().get(nameKey(text));
}

/** Every name by which `countryByName` finds the country. */
export function namesOfCountry(country: Country): string[] {
  const names = [country.name, ...libraryNames(country.alpha2), ...(OTHER_NAMES[country.alpha2] ?? [])];
  return names.filter((name) => countryByName(name) === country);
}

/** Finds a country by FIPS 10-4 code. These look like ISO codes but mostly differ: GM is Germany. */
export function countryByFips(code: string): Country | undefined {
  const alpha2 = ALPHA2_BY_FIPS.get(asciiUpperCase(code.trim()));
  return alpha2 === undefined ? undefined : countryByCode(alpha2);
}

function toCountry([alpha2, alpha3, numeric]: CodeRow): Country {
  const name = SHORT_NAMES[alpha2] ?? libraryNames(alpha2)[0] ?? alpha2;
  // ISO assigns Kosovo nothing; XKX is what the World Bank and most providers use.
  return Object.freeze(
    alpha2 === "XK" ? { alpha2, alpha3: "XKX", numeric: "", name } : { alpha2, alpha3, numeric, name },
  );
}

const englishNames = lazy(
  () => loadPackage<{ countries: Record<string, string | string[]> }>("i18n-iso-countries/langs/en.json").countries,
);

function libraryNames(alpha2: string): string[] {
  return [englishNames()[alpha2] ?? []].flat();
}

function keyed(country: Country, keys: readonly string[]): [string, Country][] {
  return keys.filter((key) => key !== "").map((key) => [key, country]);
}

// Plain toUpperCase would turn "ß" into SS, South Sudan.
function asciiUpperCase(text: string): string {
  return text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}
