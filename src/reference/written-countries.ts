// Countries as callers write them: by code or by English name.
import { invalid, quoted } from "../base/errors.js";
import { hintFor } from "../base/nearest.js";
import { allCountries, type Country, countryByCode, countryByName } from "./countries.js";
import { nameKey } from "./country-names.js";

/** By `nameKey`. A provider means one country by each, but a caller could mean either. */
const AMBIGUOUS_NAMES: ReadonlyMap<string, readonly string[]> = new Map([
  ["congo", ["CD", "CG"]],
  ["korea", ["KP", "KR"]],
  ["virginislands", ["VG", "VI"]],
]);

/** No name has more than two commas. */
const MAX_PARTS_OF_A_NAME = 3;

function find(text: string): Country | undefined {
  return countryByCode(text) ?? (AMBIGUOUS_NAMES.has(nameKey(text)) ? undefined : countryByName(text));
}

/** Undefined when the text names no country. One that could name two is a 400. */
export function findCountry(text: string, path: string): Country | undefined {
  const country = find(text);
  const candidates = country ? undefined : AMBIGUOUS_NAMES.get(nameKey(text));
  if (!candidates) return country;
  const choices = candidates.map((code) => `${code} for ${countryByCode(code)?.name}`);
  throw invalid(`${path} ${quoted(text)} is ambiguous. Use ${choices.join(", or ")}.`);
}

/** The country that a code or name means, or a 400. */
export function readCountry(text: string, path: string): Country {
  const country = findCountry(text, path);
  if (country) return country;
  const names = allCountries().map(({ name }) => name);
  const hint = text.includes(",") ? "It takes one country." : text.length > 3 ? hintFor(text, names, "") : "";
  throw invalid(`${path} must be an ISO 3166-1 country code or an English name, not ${quoted(text)}. ${hint}`.trim());
}

/**
 * Mends the names, such as "Korea, Republic of", that splitting a list at its commas has cut. Parts that are all
 * countries stay apart, so "Taiwan, China" is two.
 */
export function rejoinNames(parts: readonly string[]): string[] {
  const items: string[] = [];
  for (let at = 0; at < parts.length; ) {
    let count = Math.min(MAX_PARTS_OF_A_NAME, parts.length - at);
    while (count > 1 && !isCutName(parts.slice(at, at + count))) count--;
    items.push(parts.slice(at, at + count).join(", "));
    at += count;
  }
  return items;
}

function isCutName(parts: readonly string[]): boolean {
  return !parts.every(find) && parts.every(nameKey) && find(parts.join(", ")) !== undefined;
}
