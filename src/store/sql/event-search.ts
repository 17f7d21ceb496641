// Finds the events that pass a filter, now or as of a past time.

import { Event_Severity } from "../../../gen/worldmon/events/v1/event_pb.js";
import { type Box, splitAtAntimeridian } from "../../geo/box.js";
import type { CountQuery, EventQuery, Period, StoredEvent } from "../history.js";
import { Parameters, type Sql } from "./database.js";
import { decodeEvent, EVENT_ROW, type EventRow } from "./event-rows.js";
import { cellsToSearch, DURATIONS_MS, enclosingRange, gradeKeys, searchRanges, sourceKey } from "./index-keys.js";
import { REVISION_KEY, type RevisionCache } from "./revision-cache.js";

/** An area with more cells is searched by time, as it holds a fair share of all events. */
const MAX_CELLS = 3000;
/** More boxes than this are tested as the one box around them, so that few statements are ever prepared. */
const MAX_TESTED_BOXES = 8;
/** When fewer events than this have the kinds and severities asked for, reading them all beats searching a place. */
const FEW_EVENTS = 1000;

interface Search extends Omit<EventQuery, "limit">, Pick<CountQuery, "within"> {
  /** Only events that began in this time. */
  startedIn?: Partial<Period>;
}

export async function findEvents(sql: Sql, cache: RevisionCache, query: EventQuery): Promise<StoredEvent[]> {
  if (query.boxes?.length === 0) return [];
  const keys = await keysFor(sql, query);
  const found = new Map<string, StoredEvent>();
  // An event can be under several of the keys, so a full page of rows may hold too few events.
  for (let { after } = query, limit = query.limit; found.size < query.limit; limit *= 2) {
    const parameters = new Parameters(sql.dialect);
    const first = `ORDER BY minus_started_at, id LIMIT ${parameters.add(limit)}`;
    const parts = selects(parameters, { ...query, after }, keys, "minus_started_at, id, sequence", first);
    // One row for the whole page, as the driver takes longer to hand over a row than SQLite to find it.
    const [row] = await sql.query<{ names: string | null }>(
      `SELECT string_agg(${REVISION_KEY}, ',' ORDER BY page.minus_started_at, page.id) AS names FROM (
         ${parts.map((part) => `SELECT * FROM (${part} ${first}) part`).join(" UNION ALL ")} ${first}) page
       JOIN event_revisions r ON r.sequence = page.sequence`,
      parameters.values,
    );
    const names = row?.names?.split(",") ?? [];
    const page = await cache.read(names);
    for (const stored of page) if (!found.has(stored.event.id)) found.set(stored.event.id, stored);
    const last = page.at(-1)?.event;
    if (!last || names.length < limit) break;
    after = { startedAtMs: Number(last.startedAt), id: last.id };
  }
  return [...found.values()].slice(0, query.limit);
}

export async function eventsOfSource(sql: Sql, source: string, period: Period): Promise<StoredEvent[]> {
  const parameters = new Parameters(sql.dialect);
  const parts = selects(parameters, { period }, [sourceKey(source)], "sequence");
  const text = `SELECT ${EVENT_ROW} FROM event_revisions r WHERE sequence IN (${parts.join(" UNION ALL ")})`;
  return (await sql.query<EventRow>(`${text} ORDER BY sequence`, parameters.values)).map(decodeEvent);
}

/** The keys of the index under which the fewest events have to be passed over. */
export async function keysFor(sql: Sql, search: Search): Promise<readonly string[]> {
  const { within, boxes = within && [within], countries, kinds, minSeverity = 0, period } = search;
  const places = (boxes && cellsToSearch(searchRanges(boxes), MAX_CELLS)) ?? countries;
  if (!places?.length) return gradeKeys(search);
  if (!kinds?.length && minSeverity <= Event_Severity.MINOR) return places;
  const [grades, parameters] = [gradeKeys(search), new Parameters(sql.dialect)];
  const parts = selects(parameters, { period }, grades, "sequence").join(" UNION ALL ");
  const many = await sql.query(`${parts} LIMIT 1 OFFSET ${FEW_EVENTS}`, parameters.values);
  return many.length > 0 ? places : grades;
}

/** Statements that together select what the search finds. Each reads bounded ranges of an index, up to any `first` rows. */
export function selects(
  parameters: Parameters,
  search: Search,
  keys: readonly string[],
  columns: string,
  first = "",
): string[] {
  const { period, asOfMs, startedIn } = search;
  const filter = conditions(parameters, search, keys === search.countries).join(" AND ");
  const classes = [...DURATIONS_MS, undefined].entries();
  const list = parameters.list([...new Set(keys)], "text");
  const asOf = asOfMs === undefined ? undefined : parameters.add(asOfMs);
  const wasKnown = asOf ? `AND sequence <= (${lastSequenceAt(asOf)})` : "";
  const fromMs = startedIn?.startMs ?? -Infinity;
  const startedFrom = (ms: number): string =>
    ms > -Infinity ? `AND minus_started_at <= ${parameters.add(0 - ms)}` : "";
  return [...classes].flatMap(([index, longestMs]) => {
    // One bound, as the index would be searched by only one of two.
    const notBefore = startedFrom(Math.max(longestMs ? period.startMs - longestMs : -Infinity, fromMs));
    const under = (key: string): string => `SELECT ${columns} FROM event_index
      WHERE duration = ${index} AND index_key ${key} ${notBefore} AND ${filter} ${wasKnown}`;
    // SQLite leaves a key once the page is full. PostgreSQL reads all of each key's range, unless each has a limit.
    const latest = parameters.dialect.hasLateralJoins
      ? `SELECT ${columns} FROM ${list} keys CROSS JOIN LATERAL (${under("= keys.value")} ${first || "OFFSET 0"}) listed`
      : under(`IN ${list}`);
    if (asOfMs === undefined) return [latest];
    const notAfter = longestMs ? `AND superseded_at <= ${parameters.add(asOfMs + longestMs)}` : "";
    const inCountries = keys === search.countries ? `AND ${countryCondition(parameters, keys)}` : "";
    const superseded = `SELECT ${columns} FROM event_revisions WHERE lifetime = ${index} AND superseded_at > ${asOf}
      ${notAfter} AND sequence + 0 <= (${lastSequenceAt(asOf as string)}) AND ${filter} ${inCountries} ${startedFrom(fromMs)}`;
    return [latest, superseded];
  });
}

export const lastSequenceAt = (parameter: string): string =>
  `SELECT sequence FROM event_revisions WHERE recorded_at <= ${parameter} ORDER BY recorded_at DESC, sequence DESC LIMIT 1`;

function conditions(parameters: Parameters, search: Search, isByCountry: boolean): string[] {
  const { period, after, kinds, minSeverity = 0, minConfidence, countries, boxes, within, notWithin } = search;
  const newestMs = Math.min(period.endMs, after?.startedAtMs ?? search.startedIn?.endMs ?? period.endMs);
  const all = [
    `minus_started_at >= ${parameters.add(0 - newestMs)}`,
    `(ended_at IS NULL OR ended_at >= ${parameters.add(period.startMs)})`,
  ];
  if (after)
    all.push(`(minus_started_at > ${parameters.add(0 - after.startedAtMs)} OR id > ${parameters.add(after.id)})`);
  if (kinds?.length) all.push(`kind IN ${parameters.list(kinds, "bigint")}`);
  if (minSeverity > Event_Severity.MINOR) all.push(`severity >= ${parameters.add(minSeverity)}`);
  if (minConfidence) all.push(`confidence >= ${parameters.add(minConfidence)}`);
  if (countries?.length && !isByCountry) all.push(countryCondition(parameters, countries));
  if (boxes) all.push(boxCondition(parameters, searchRanges(boxes)));
  if (within) all.push(withinCondition(parameters, within));
  if (notWithin) all.push(`NOT ${withinCondition(parameters, notWithin)}`);
  return all;
}

function countryCondition(parameters: Parameters, countries: readonly string[]): string {
  return `EXISTS (SELECT 1 FROM ${parameters.list(countries, "text")} asked WHERE countries LIKE '%' || value || '%')`;
}

function boxCondition(parameters: Parameters, boxes: readonly Box[]): string {
  const groups = boxes.length > MAX_TESTED_BOXES ? [boxes] : boxes.map((box) => [box]);
  const tests = groups.map(enclosingRange).map(
    ({ south, north, west, east }) => `north >= ${parameters.add(south)} AND south <= ${parameters.add(north)}
      AND east >= ${parameters.add(west)} AND west <= ${parameters.add(east)}`,
  );
  return `(${tests.join(" OR ")})`;
}

function withinCondition(parameters: Parameters, box: Box): string {
  const above = (degrees: number): string => `> ${parameters.add(Math.ceil(degrees * 1000))}`;
  const below = (degrees: number): string => `< ${parameters.add(Math.floor(degrees * 1000))}`;
  const tests = splitAtAntimeridian(box).map(
    ({ south, north, west, east }) =>
      `south ${above(south)} AND north ${below(north)} AND west ${above(west)} AND east ${below(east)}`,
  );
  return `(${tests.join(" OR ")})`;
}
