import { invalid } from "../../base/errors.js";
import type { Position } from "../../base/order.js";
import { floorTo } from "../../base/time.js";
import type { EventCount, EventHistory } from "../../store/history.js";
import { type Scan, scanEvents } from "./scan.js";

/** The most stored events that one count may test against an area. */
export const MAX_TESTED_FOR_COUNT = 50_000;

/** Exact counts of what a scan would give, in steps aligned to the epoch. Too many events round an area is a 400. */
export async function countEvents(
  history: EventHistory,
  scan: Scan,
  stepMs: number,
  byCountry: boolean,
  budget = MAX_TESTED_FOR_COUNT,
): Promise<EventCount[]> {
  const { areas, ...query } = scan;
  if (!areas) return history.count(query, stepMs, byCountry);
  const counts = new Map<string, EventCount>();
  const add = (row: EventCount): void => {
    const key = `${row.atMs} ${row.kind} ${row.severity} ${row.country}`;
    counts.set(key, { ...row, count: row.count + (counts.get(key)?.count ?? 0) });
  };
  // A map asks for a box at every move. The index counts what is well inside it, and only the rest is read and tested.
  const box = areas.length === 1 ? areas[0]?.box : undefined;
  if (box) for (const row of await history.count({ ...query, within: box }, stepMs, byCountry)) add(row);
  const rest = { ...scan, notWithin: box };
  let after: Position | undefined;
  let left = budget;
  do {
    if (left <= 0) {
      throw invalid(
        `More than ${budget} events lie in or near this area, too many to count exactly. Shorten the range, name kinds or a min_severity, or use countries in place of the area.`,
      );
    }
    const { matches, next, tested } = await scanEvents(history, rest, { after, size: 1000, budget: left });
    for (const { stored } of matches) {
      const { kind, severity = 0, countries, startedAt } = stored.event;
      const atMs = Math.max(scan.period.startMs, floorTo(Number(startedAt), stepMs));
      for (const country of byCountry ? (countries.length > 0 ? countries : [""]) : [undefined])
        add({ atMs, kind, severity, country, count: 1 });
    }
    [after, left] = [next, left - tested];
  } while (after);
  return [...counts.values()];
}
