// Counts events a span of start times at a time, as one statement over a long range would hold up every request.

import { Slice } from "../../base/slices.js";
import { HOUR_MS } from "../../base/time.js";
import type { CountQuery, EventCount, Period } from "../history.js";
import { Parameters, type Sql } from "./database.js";
import { keysFor, selects } from "./event-search.js";

/** A span that reaches this many rows of the index is counted again as shorter ones, down to an hour. */
const ROWS_PER_SPAN = 500;

interface CountRow {
  at_ms: number;
  kind: number;
  severity: number;
  countries: string;
  events: number;
  /** More than `events` when one is under several keys of the index. */
  index_rows: number;
}

export async function countEvents(
  sql: Sql,
  query: CountQuery,
  stepMs: number,
  byCountry: boolean,
): Promise<EventCount[]> {
  const keys = await keysFor(sql, query);
  // Each span searches under every key, so with many keys short spans would cost more than they save.
  const mostRows = ROWS_PER_SPAN + 2 * keys.length;

  function countSpan(startedIn: Partial<Period>, limit: number): Promise<CountRow[]> {
    const parameters = new Parameters(sql.dialect);
    const columns = "sequence, minus_started_at, kind, severity, countries";
    const parts = selects(parameters, { ...query, startedIn }, keys, columns).join(" UNION ALL ");
    const [start, step] = [parameters.add(query.period.startMs), parameters.add(stepMs)];
    const began = `CASE WHEN -minus_started_at < ${start} THEN ${start} ELSE -minus_started_at END`;
    return sql.query<CountRow>(
      `SELECT began - (began % ${step} + ${step}) % ${step} AS at_ms, kind, severity, countries,
         count(DISTINCT sequence) AS events, count(*) AS index_rows FROM (
         SELECT sequence, ${began} AS began, kind, severity, ${byCountry ? "countries" : "'' AS countries"}
         FROM (${parts} LIMIT ${parameters.add(limit)}) parts) found
       GROUP BY 1, 2, 3, 4`,
      parameters.values,
    );
  }

  const counts = new Map<string, EventCount>();
  for await (const rows of inSpans(query.period, mostRows, countSpan)) {
    for (const { at_ms: atMs, kind, severity, countries, events } of rows) {
      for (const country of countries.split(",")) {
        const key = `${atMs} ${kind} ${severity} ${country}`;
        const count = events + (counts.get(key)?.count ?? 0);
        counts.set(key, { atMs, kind, severity, ...(byCountry && { country }), count });
      }
    }
  }
  return [...counts.values()].sort((a, b) => a.atMs - b.atMs || a.kind - b.kind || a.severity - b.severity);
}

/** Newest first. The last span has no start, as events that began before the period may last into it. */
async function* inSpans(
  period: Period,
  mostRows: number,
  countSpan: (startedIn: Partial<Period>, limit: number) => Promise<CountRow[]>,
): AsyncGenerator<CountRow[]> {
  const slice = new Slice();
  let { endMs } = period;
  let spanMs = endMs - period.startMs + 1;
  for (;;) {
    const startMs = endMs - spanMs < period.startMs ? undefined : endMs - spanMs + 1;
    const limit = spanMs > HOUR_MS ? mostRows : Number.MAX_SAFE_INTEGER;
    const rows = await countSpan({ startMs, endMs }, limit);
    const read = rows.reduce((total, row) => total + row.index_rows, 0);
    if (read === limit) spanMs = Math.ceil(spanMs / 4);
    else {
      yield rows;
      if (startMs === undefined) return;
      endMs = startMs - 1;
      if (read < mostRows / 3) spanMs *= 2;
    }
    if (slice.spent()) await slice.next();
  }
}
