import { distance } from "fastest-levenshtein";
import { invalid } from "../../base/errors.js";
import { US_STATES } from "../../reference/place-names.js";
import { allPlaces, type Gazetteer, keyOf, regions } from "./gazetteer.js";
import type { Place } from "./place.js";

export type { Place, PlaceType } from "./place.js";

export const MAX_PLACE_LENGTH = 200;
/** Of cities with one name, the largest is meant when it has this many times the people of the next. */
const DOMINANCE = 8;
/** A town that shares its name with a state of the United States is meant only from this size. */
const MIN_NAMESAKE_POPULATION = 500_000;
const MAX_CANDIDATES = 12;
const MAX_SUGGESTIONS = 5;

/** The places that a text may mean: whole names, codes and ids, then names with words that start so, else near spellings. */
export async function searchPlaces(query: string, limit = 100): Promise<Place[]> {
  checkLength(query);
  const gazetteer = await allPlaces();
  const found = new Set([...named(gazetteer, query), ...partlyNamed(gazetteer, query)]);
  return (found.size > 0 ? [...found] : nearlyNamed(gazetteer, query)).slice(0, limit);
}

/** The one place that a name, code or id means. An ambiguous or unknown one is a 400. */
export async function resolvePlace(query: string): Promise<Place> {
  checkLength(query);
  const region = regions().byId.get(query.trim().toLowerCase());
  const candidates = region ? [region] : (regions().byName.get(keyOf(query)) ?? (await candidatesFor(query)));
  const [first, second] = candidates;
  const quoted = JSON.stringify(query.trim());
  if (isState(query) && first?.type !== "country" && (first?.population ?? 0) < MIN_NAMESAKE_POPULATION) {
    const towns = first ? ` For a town of that name, use its id: ${listOf(candidates)}.` : "";
    throw invalid(`place ${quoted} is a state, and states are not listed. Give a city, a box or a geometry.${towns}`);
  }
  if (first && (!second || isDominant(candidates))) return first;
  if (first)
    throw invalid(
      `place ${quoted} is ambiguous. Add a country or state after a comma, or use an id: ${listOf(candidates)}.`,
    );
  const near = keyOf(query) ? await searchPlaces(query, MAX_SUGGESTIONS) : [];
  const hint =
    near.length > 0 ? `The nearest names are: ${listOf(near)}.` : "Search with list-places, or give lat and lon.";
  throw invalid(`place ${quoted} is not known. ${hint}`);
}

function checkLength(query: string): void {
  if (query.length > MAX_PLACE_LENGTH)
    throw invalid(`A place's name has at most ${MAX_PLACE_LENGTH} characters, not ${query.length}.`);
}

async function candidatesFor(query: string): Promise<Place[]> {
  const gazetteer = await allPlaces();
  const whole = named(gazetteer, query);
  if (whole.length > 0 || !/\S\s+airport\b/i.test(query)) return whole;
  // Few people know an airport's full name, so "Frankfurt airport" and "JFK airport" are enough.
  const rest = query.replace(/\bairport\b/i, "");
  const airports = [named(gazetteer, rest), partlyNamed(gazetteer, query)].map((places) =>
    places.filter(({ type }) => type === "airport"),
  );
  return airports.find((places) => places.length > 0) ?? [];
}

function isState(query: string): boolean {
  const key = keyOf(query);
  return Object.values(US_STATES).some((state) => keyOf(state) === key);
}

function isDominant(places: readonly Place[]): boolean {
  const [first, second] = places.map(({ population = 0 }) => population);
  return (
    places.every(({ type }) => type === "city") && (first ?? 0) >= DOMINANCE * (second || Number.POSITIVE_INFINITY)
  );
}

/** By id, whole name or code. The country or state may follow. */
function named({ byId, byName, byCode }: Gazetteer, query: string): Place[] {
  const identified = byId.get(query.trim().toLowerCase());
  if (identified) return [identified];
  const called = (name: string): Place[] => [
    ...new Set([...(byName.get(keyOf(name)) ?? []), ...(byCode.get(keyOf(name)) ?? [])]),
  ];
  const whole = called(query);
  if (whole.length > 0) return whole;
  // The longest name wins, so "Kansas City Kansas" and "Seoul, Korea, South" are each cut in the right place.
  for (const { index } of [...query.matchAll(query.includes(",") ? /,/g : /\s+/g)].reverse()) {
    const rest = query.slice(index + 1);
    const parts = rest.split(",").filter((part) => part.trim());
    const places = called(query.slice(0, index)).filter(
      (place) => liesIn(place, rest) || parts.every((part) => liesIn(place, part)),
    );
    if (places.length > 0) return places;
  }
  return [];
}

function liesIn({ type, country, province }: Place, qualifier: string): boolean {
  if (type === "country") return false;
  const key = keyOf(qualifier);
  if (province && keyOf(US_STATES[key.toUpperCase()] ?? qualifier) === keyOf(province)) return true;
  const { byName, byCode } = regions();
  const countries = [...(byName.get(key) ?? []), ...(byCode.get(key) ?? [])];
  return country !== undefined && countries.some((each) => each.country === country);
}

/** Each word of the query starts a word of the name. An empty query gives every place. */
function partlyNamed({ entries, byName }: Gazetteer, query: string): Place[] {
  const wordsOf = (text: string): string[] =>
    text
      .split(/[\s,/-]+/)
      .map(keyOf)
      .filter(Boolean);
  const words = wordsOf(query);
  if (words.length === 0) return query.trim() ? [] : entries.map(({ place }) => place);
  // The keys rule out most names without splitting them.
  const likely = new Set<Place>();
  for (const [key, places] of byName)
    if (words.every((word) => key.includes(word))) for (const place of places) likely.add(place);
  const fits = (own: string[]): boolean => words.every((word) => own.some((each) => each.startsWith(word)));
  return entries
    .filter(({ place, names }) => likely.has(place) && names.map(wordsOf).some(fits))
    .map(({ place }) => place);
}

/** Within an edit for every three letters, closest first. */
function nearlyNamed({ byName }: Gazetteer, query: string): Place[] {
  const key = keyOf(query.split(",")[0] ?? "");
  const most = Math.floor(key.length / 3);
  const near: { edits: number; places: readonly Place[] }[] = [];
  for (const [name, places] of byName) {
    const edits = Math.abs(name.length - key.length) <= most ? distance(key, name) : Number.POSITIVE_INFINITY;
    if (edits <= most) near.push({ edits, places });
  }
  return [...new Set(near.sort((a, b) => a.edits - b.edits).flatMap(({ places }) => places))];
}

function listOf(places: readonly Place[]): string {
  const labels = places.slice(0, MAX_CANDIDATES).map(({ id, name, type, province, country }) => {
    const countryName = type !== "country" && regions().byId.get(`country:${country}`.toLowerCase())?.name;
    return `${[name, province, countryName].filter(Boolean).join(", ")} (${id})`;
  });
  const more = places.length - labels.length;
  return labels.join("; ") + (more > 0 ? `; and ${more} more, which list-places gives` : "");
}
