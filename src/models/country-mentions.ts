import { LRUCache } from "lru-cache";
import { allCountries, namesOfCountry } from "../reference/countries.js";
import { COUNTRY_WORDS, NOT_COUNTRIES } from "../reference/country-words.js";

interface Matcher {
  /** Its first group is a key of `countries`. */
  pattern: RegExp;
  countries: ReadonlyMap<string, string | undefined>;
}

const LETTER = "[\\p{L}\\p{N}]";
const KATAKANA_OR_LATIN = "[\\p{Script=Katakana}ーA-Za-z]";

/** What may stand before and after a name. */
const EDGES: Readonly<Record<string, readonly [before: string, after: string]>> = {
  ar: [`(?<!${LETTER})[وبل]?`, `(?!${LETTER})`],
  ja: [`(?<!${KATAKANA_OR_LATIN})`, `(?!${KATAKANA_OR_LATIN})`],
  ru: [`(?<!${LETTER})`, `(?:[аяыиеуюь]|[ое][им])?(?!${LETTER})`],
  zh: ["", ""],
};
// The s is that of "Iranians", and of the German "Russlands". "US$" is a currency.
const WORD_EDGES = [`(?<!${LETTER})`, `s?(?!${LETTER}|\\$)`] as const;

/** Case is kept, as it tells Turkey from turkey and US from us. */
function folded(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("’", "'")
    .replaceAll("-", " ")
    .replaceAll(" & ", " and ");
}

function matcherOf(language: string): Matcher {
  const localNames = new Intl.DisplayNames([language, "en"], { type: "region" });
  const wordsOf = (alpha2: string): string[] => COUNTRY_WORDS[language]?.[alpha2]?.split(", ") ?? [];
  // A Russian name changes its last letter with its case. Folding makes й into и.
  const stemOf = (name: string): string => (language === "ru" ? name.replace(/[аяьй]$/, "") : name);
  const countries = new Map<string, string | undefined>(NOT_COUNTRIES.map((phrase) => [phrase, undefined]));
  for (const country of allCountries()) {
    const { alpha2 } = country;
    for (const name of [...namesOfCountry(country), stemOf(localNames.of(alpha2) ?? country.name), ...wordsOf(alpha2)])
      countries.set(folded(name), alpha2);
  }
  // Longest first, so that South Sudan is not also Sudan.
  const names = [...countries.keys()].sort((a, b) => b.length - a.length);
  const [before, after] = EDGES[language] ?? WORD_EDGES;
  const anyName = names.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
  return { pattern: new RegExp(`${before}(${anyName})${after}`, "gu"), countries };
}

const matchers = new LRUCache<string, Matcher>({ max: 32, memoMethod: matcherOf });

/** The alpha-2 codes of the countries that a text names, in its language or in English. */
export function countriesNamedIn(text: string, language = "en"): string[] {
  const { pattern, countries } = matchers.memo(language);
  const named = [...folded(text).matchAll(pattern)].flatMap(([, name = ""]) => countries.get(name) ?? []);
  return [...new Set(named)].sort();
}
