import { lazy } from "../../base/lazy.js";
import { nameKey } from "../../reference/country-names.js";
import { airportEntries, cityEntries, regionEntries } from "./entries.js";
import type { Entry, Place } from "./place.js";

/** Letters that Unicode does not split into a plain letter and an accent. */
// biome-ignore format: a run of letters
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: "ss", æ: "ae", ð: "d", đ: "d", ə: "a", ħ: "h", ı: "i", ł: "l", ø: "o", œ: "oe", þ: "th",
};
const SPELT_OUT: Readonly<Record<string, string>> = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa" };

export interface Gazetteer {
  readonly entries: readonly Entry[];
  /** Ids are in lower case. */
  readonly byId: ReadonlyMap<string, Place>;
  /** By `keyOf`, with places in the order of `entries`. */
  readonly byName: ReadonlyMap<string, readonly Place[]>;
  readonly byCode: ReadonlyMap<string, readonly Place[]>;
}

function replaceLetters(text: string, letters: Readonly<Record<string, string>>): string {
  return text.toLowerCase().replace(/\P{ASCII}/gu, (letter) => letters[letter] ?? letter);
}

/** Spellings that differ in case, accents, punctuation or spacing have one key. */
export function keyOf(name: string): string {
  return nameKey(replaceLetters(name, PLAIN_LETTERS));
}

function indexed(entries: readonly Entry[]): Gazetteer {
  const [byName, byCode] = [new Map<string, Place[]>(), new Map<string, Place[]>()];
  const add = (index: Map<string, Place[]>, key: string, place: Place): void => {
    // The town of Of has no key, and must not answer to a blank name.
    if (!key) return;
    const places = index.get(key);
    if (!places) index.set(key, [place]);
    else if (!places.includes(place)) places.push(place);
  };
  for (const { place, names, codes = [] } of entries) {
    for (const name of names) {
      add(byName, keyOf(name), place);
      if (/[äöüøå]/i.test(name)) add(byName, keyOf(replaceLetters(name, SPELT_OUT)), place);
    }
    for (const code of codes) add(byCode, keyOf(code), place);
  }
  return { entries, byId: new Map(entries.map(({ place }) => [place.id.toLowerCase(), place])), byName, byCode };
}

/** Countries, seas, chokepoints and theaters, which most questions name, and which need no cities loaded. */
export const regions = lazy(() => indexed(regionEntries()));

/** The regions, then cities from the largest, then airports. */
export const allPlaces = lazy(async () =>
  indexed([...regions().entries, ...(await cityEntries()), ...airportEntries()]),
);
