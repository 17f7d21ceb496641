import { round } from "../../base/numbers.js";
import { compareText } from "../../base/order.js";
import { boxHolds } from "../../geo/box.js";
import type { Point } from "../../geo/geometry.js";
import type { Meaning, Topic } from "./cameo.js";

export type PlaceLevel = "country" | "region" | "locality";

/** One line of an event file. */
export interface Row {
  id: string;
  meaning: Meaning | undefined;
  /** The article dates the event to the day on which it was read. The others are mostly history. */
  isCurrent: boolean;
  /** From the article's lead. */
  isLead: boolean;
  /** It names an armed force or a heavy weapon, or its sides are two countries. */
  isArmed: boolean;
  actors: string[];
  /** Alpha-3, where the side has a country. */
  actorCountries: string[];
  tone: number;
  /** Alpha-2, or empty. */
  country: string;
  place: (Point & { name: string; level: PlaceLevel }) | undefined;
  url: string;
}

/** The lists that a report can be on, as bits. `likely` marks those whose headline bears the coding out. */
export const LIST = { armed: 1, positive: 2, iran: 4, unrest: 8, likely: 16 } as const;

export const isLikely = ({ lists }: Report): boolean => (lists & LIST.likely) !== 0;

/** What one article says happened at one place. */
export interface Report extends Point {
  id: string;
  lists: number;
  category: string;
  label: string;
  isArmed: boolean;
  actors: string[];
  tone: number;
  country: string;
  placeName: string;
  level: PlaceLevel;
  url: string;
}

/** Distinct articles that place an event in a country. */
export interface Tally {
  all: number;
  /** Those with a likely report of armed violence there. */
  armed: number;
  /** Those with a likely report of a protest or riot there. */
  protest: number;
}

type PlacedRow = Row & { meaning: Meaning; place: NonNullable<Row["place"]> };

const LIST_OF_TOPIC: Partial<Record<Topic, number>> = { violence: LIST.armed, protest: LIST.unrest };
const MIN_POSITIVE_TONE = 2;
const MAX_ACTORS = 6;
/** From the Levant and Yemen to Pakistan and the Caucasus. */
const IRAN_REGION = { south: 12, north: 42, west: 32, east: 72 };

function listsOf(row: PlacedRow): number {
  const { meaning, place } = row;
  if (!row.isCurrent) return 0;
  if (meaning.topic === "positive") return row.tone >= MIN_POSITIVE_TONE ? LIST.positive : 0;
  // "Fight", "occupy" and "rally" in a cheerful article are figures of speech.
  if (row.tone >= 0) return 0;
  const isNearIran = row.actorCountries.includes("IRN") && boxHolds(IRAN_REGION, place.latitude, place.longitude);
  const isIranian = row.isLead && place.level !== "country" && (row.country === "IR" || isNearIran);
  return (LIST_OF_TOPIC[meaning.topic] ?? 0) | (isIranian ? LIST.iran : 0);
}

/**
 * GDELT writes a row for each pairing of the actors in a sentence. This gives one report for each article and place.
 * `leads` has the ids of those that the article's lead gives.
 */
export function reportsOf(rows: readonly Row[]): { reports: Report[]; leads: Set<string> } {
  const listed = rows.filter((row): row is PlacedRow => !!row.meaning && !!row.place && listsOf(row as PlacedRow) > 0);
  const storyOf = (row: PlacedRow): string => `${row.meaning.topic} ${row.country} ${row.url}`;
  const fine = listed.filter(({ place }) => place.level !== "country");
  const placedFinely = new Set(fine.map(storyOf));
  const ledFinely = new Set(fine.filter(({ isLead }) => isLead).map(storyOf));
  const merged = new Map<string, Report>();
  const leads = new Set<string>();
  // Armed rows come first, because the first row of a group supplies the report's fields.
  for (const row of listed.sort((a, b) => Number(b.isArmed) - Number(a.isArmed))) {
    const { meaning, place } = row;
    if (place.level === "country" && (row.isLead ? ledFinely : placedFinely).has(storyOf(row))) continue;
    const key = `${storyOf(row)} ${place.latitude} ${place.longitude}`;
    const report = merged.get(key) ?? {
      id: `gdelt-${row.id}`,
      lists: 0,
      category: meaning.category,
      label: meaning.label,
      isArmed: row.isArmed,
      actors: [],
      tone: round(row.tone, 2),
      country: row.country,
      latitude: place.latitude,
      longitude: place.longitude,
      placeName: place.name,
      level: place.level,
      url: /^https?:\/\//i.test(row.url) ? row.url : "",
    };
    report.lists |= listsOf(row);
    report.actors = [...new Set([...report.actors, ...row.actors])].slice(0, MAX_ACTORS);
    merged.set(key, report);
    if (row.isLead) leads.add(report.id);
  }
  return { reports: [...merged.values()].sort((a, b) => compareText(a.id, b.id)), leads };
}

/** Counts articles, not rows, as one article can give dozens of rows. */
export class Tallies {
  /** By alpha-2 code. */
  readonly byCountry = new Map<string, Tally>();
  readonly #counted = new Set<string>();

  addRow(row: Row): void {
    this.#count(row, "all");
  }

  addReport(report: Report): void {
    if (isLikely(report) && report.lists & LIST.armed) this.#count(report, "armed");
    if (isLikely(report) && report.lists & LIST.unrest) this.#count(report, "protest");
  }

  #count({ country, url }: Row | Report, what: keyof Tally): void {
    if (!country) return;
    const key = `${what} ${country} ${url}`;
    if (this.#counted.has(key)) return;
    this.#counted.add(key);
    const tally = this.byCountry.get(country) ?? { all: 0, armed: 0, protest: 0 };
    tally[what]++;
    this.byCountry.set(country, tally);
  }
}
