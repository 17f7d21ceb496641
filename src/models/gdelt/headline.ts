// GDELT keeps no headline, but most addresses spell one out.

import { lazy } from "../../base/lazy.js";
import { conflictCountries } from "../../reference/conflict-countries.js";
import { allCountries, namesOfCountry } from "../../reference/countries.js";

const MIN_WORDS = 3;
const MAX_WORDS = 24;
const MAX_URL_LENGTH = 1000;
const MAX_NAME_WORDS = 3;

/** In lower case, without accents. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}|'/gu, "");
  return plain.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

const isSerial = (word: string): boolean => word.length > 4 && /\d/.test(word);

/** The words of the wordiest part of the address's path. Empty when no part reads as a headline. */
export function headlineOf(url: string): string {
  const [address = ""] = url.slice(0, MAX_URL_LENGTH).split(/[?#]/);
  const parts = address
    .split("/")
    .slice(3)
    .map((part) => wordsOf(part.replace(/\.\w{2,5}$|%[0-9a-f]{2}/gi, " ")).filter((word) => !isSerial(word)));
  const length = (words: string[]): number => words.filter((word) => /^[a-z]+$/.test(word)).length;
  const best = parts.reduce((a, b) => (length(b) > length(a) ? b : a), []);
  return length(best) >= MIN_WORDS ? best.slice(0, MAX_WORDS).join(" ") : "";
}

const countriesByName = lazy(() => {
  const names = allCountries().flatMap((country) =>
    [...namesOfCountry(country), ...(conflictCountries().get(country.alpha2)?.places ?? [])].map(
      (name) => [wordsOf(name).join(" "), country.alpha2] as const,
    ),
  );
  // "Us" is as often the pronoun.
  return new Map(names.filter(([name]) => name !== "us"));
});

/**
 * The countries that a headline names, by their own name or that of a well-known place, as alpha-2 codes. In "A shells
 * B", A is not where it happened, so a name that opens the headline counts only when it is the only one.
 */
export function countriesNamed(headline: string): string[] {
  const words = headline.split(" ");
  const found: { at: number; country: string }[] = [];
  for (let at = 0; at < words.length; at++) {
    for (let length = MAX_NAME_WORDS; length > 0; length--) {
      const name = words.slice(at, at + length).join(" ");
      const country = countriesByName().get(name) ?? countriesByName().get(name.replace(/s$/, ""));
      if (!country) continue;
      found.push({ at, country });
      at += length - 1;
      break;
    }
  }
  return found.filter(({ at }) => at > 0 || found.length === 1).map(({ country }) => country);
}

/** Whether the headline has the town or the province of a place named "Town, Province, Country". */
export function namesPlace(headline: string, placeName: string): boolean {
  return placeName
    .split(", ")
    .slice(0, -1)
    .filter((part) => !part.endsWith("(general)"))
    .map((part) => wordsOf(part).join(" "))
    .some((name) => name.length > 2 && [" ", "s "].some((end) => ` ${headline} `.includes(` ${name}${end}`)));
}
