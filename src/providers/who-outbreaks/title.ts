import { countryByName } from "../../reference/countries.js";

export interface Subject {
  disease: string;
  place: string;
  countries: string[];
}

/** A hyphen with no space beside it is part of a name, as in "Guinea-Bissau". */
const SEPARATOR = /\s-|-\s|[–—,]/g;
const LIST_JOINT = /(,\s*(?:and\s)?|\s(?:and|&)\s)/;
/** "Saint Helena, Ascension and Tristan da Cunha" is three parts and two joints. */
const LONGEST_NAME = 5;

function codeOf(name: string): string | undefined {
  return (countryByName(name) ?? countryByName(name.replace(/\(.*/, "")))?.alpha2;
}

/** A code for each item of a list, or undefined for one that is no country. The longest name wins. */
function codesIn(list: string): (string | undefined)[] {
  const pieces = list.split(LIST_JOINT);
  const codes: (string | undefined)[] = [];
  for (let from = 0; from < pieces.length; ) {
    let length = LONGEST_NAME;
    const joined = (): string => pieces.slice(from, from + length).join("");
    while (length > 1 && !countryByName(joined())) length -= 2;
    codes.push(codeOf(joined()));
    from += length + 1;
  }
  return codes;
}

/** Splits "Disease - Place". Countries are read only from the place, since Sudan virus is found in Uganda. */
export function subjectOf(title: string): Subject {
  const splits = [...title.matchAll(SEPARATOR)].map(({ 0: separator, index }) => ({
    isDash: separator !== ",",
    disease: title.slice(0, index).trim(),
    place: title.slice(index + separator.length).trim(),
  }));
  const split = splits.find(({ place }) => codesIn(place)[0]) ?? splits.findLast(({ isDash }) => isDash) ?? splits[0];
  const { disease = title, place = "" } = split ?? {};
  return { disease, place, countries: codesIn(place).filter((code) => code !== undefined) };
}
