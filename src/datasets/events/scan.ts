import { comparePositions, newestFirst, type Position, sortedBy } from "../../base/order.js";
import { Slice } from "../../base/slices.js";
import { cover } from "../../geo/cover.js";
import type { EventHistory, EventQuery, Period, StoredEvent } from "../../store/history.js";
import { type Match, matchesAmong, type Selection } from "./selection.js";

const MAX_BATCH = 500;
/** A circle fills 79 % of its box, so one batch of this many times the page usually fills the page. */
const CANDIDATES_PER_MATCH = 1.4;

export interface Scan extends Selection {
  period: Period;
  asOfMs?: number | undefined;
  notWithin?: EventQuery["notWithin"];
}

export interface ScanLimits {
  after?: Position | undefined;
  /** The most matches to give. */
  size: number;
  /** About how many stored events may be tested. */
  budget: number;
}

export interface ScanResult {
  /** Newest start first, then by id. */
  matches: Match[];
  /** Where to go on. Unset when there is no more. */
  next?: Position | undefined;
  /** How many stored events were tested, up to `next`. */
  tested: number;
}

export function positionOf({ event }: StoredEvent): Position {
  return newestFirst(event.startedAt, event.id);
}

/** The store's indexes give candidates, and each is tested exactly. A spent budget ends the scan early, with `next`. */
export async function scanEvents(history: EventHistory, scan: Scan, limits: ScanLimits): Promise<ScanResult> {
  const { size, budget } = limits;
  const queries = indexQueries(scan);
  const slice = new Slice();
  const matches: Match[] = [];
  let { after } = limits;
  let limit = Math.min(MAX_BATCH, Math.ceil((size + 1) * (scan.areas ? CANDIDATES_PER_MATCH : 1)));
  for (let tested = 0; ; limit = Math.min(MAX_BATCH, limit * 2)) {
    const { candidates, next } = await nextBatch(history, queries, after, limit);
    matches.push(...(await matchesAmong(history, scan, candidates)));
    if (matches.length > size) {
      const page = matches.slice(0, size);
      const { stored } = page.at(-1) as Match;
      return { matches: page, next: positionOf(stored), tested: tested + candidates.indexOf(stored) + 1 };
    }
    tested += candidates.length;
    if (!next || tested >= budget || matches.length === size) return { matches, next, tested };
    after = next;
    if (slice.spent()) await slice.next();
  }
}

type IndexQuery = Omit<EventQuery, "after" | "limit">;

/** An area that is a country also holds the events that only name it, which no box finds. */
function indexQueries(scan: Scan): IndexQuery[] {
  const { areas, period, kinds, minSeverity, minConfidence, countries, asOfMs, notWithin } = scan;
  const query = { period, kinds, minSeverity, minConfidence, countries, asOfMs, notWithin };
  if (!areas) return [query];
  const boxes = areas.flatMap((area) => area.boxes);
  const named = areas.flatMap(({ country }) => country ?? []);
  return [
    ...(boxes.length > 0 ? [{ ...query, boxes: areas.length > 1 ? cover(boxes) : boxes }] : []),
    ...(named.length > 0 ? [{ ...query, countries: named }] : []),
  ];
}

/** The queries' results in one order, as far as all of them have been read. */
async function nextBatch(
  history: EventHistory,
  queries: readonly IndexQuery[],
  from: Position | undefined,
  limit: number,
): Promise<{ candidates: StoredEvent[]; next: Position | undefined }> {
  const after = from && { startedAtMs: -Number(from[0]), id: from[1] };
  const lists = await Promise.all(queries.map((query) => history.find({ ...query, after, limit })));
  const [next] = lists
    .filter((list) => list.length === limit)
    .map((list) => positionOf(list.at(-1) as StoredEvent))
    .sort(comparePositions);
  if (lists.length === 1) return { candidates: lists[0] ?? [], next };
  const merged = sortedBy(lists.flat(), positionOf);
  return { candidates: merged.filter((stored) => !next || comparePositions(positionOf(stored), next) <= 0), next };
}
