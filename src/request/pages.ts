import { createHash } from "node:crypto";
import { invalid } from "../base/errors.js";
import { indexAfter, type Position } from "../base/order.js";
import { HOUR_MS, MINUTE_MS } from "../base/time.js";
import type { Call } from "./context.js";
import type { Cursor } from "./cursor.js";

export interface Page<Record> {
  items: Record[];
  pagination: { cursor: string; hasMore: boolean };
}

/** Ends a page. With no cursor it is the last. */
export function pageOf<Record>(call: Call, items: Record[], next?: Cursor): Page<Record> {
  return { items, pagination: { cursor: next ? call.paging.write(next) : "", hasMore: next !== undefined } };
}

/** Pages a list that `sortedBy(records, positionOf)` has put in order. */
export function pageSorted<Record>(
  call: Call,
  records: readonly Record[],
  positionOf: (record: Record) => Position,
  keep: (record: Record) => boolean = () => true,
): Page<Record> {
  const { size, cursor } = call.paging;
  const items: Record[] = [];
  for (let index = cursor ? indexAfter(records, positionOf, cursor.after) : 0; index < records.length; index++) {
    const record = records[index] as Record;
    if (!keep(record)) continue;
    if (items.length === size) return pageOf(call, items, { after: positionOf(items[size - 1] as Record) });
    items.push(record);
  }
  return pageOf(call, items);
}

const RANKING_LIFE_MS = 6 * HOUR_MS;
// The store may evict a ranking, so one that is in use is written again this often.
const RANKING_REWRITE_MS = MINUTE_MS;

interface Ranking {
  readonly byId: ReadonlyMap<string, unknown>;
  readonly ids: readonly string[];
  kept?: { name: string; atMs: number };
}

const rankings = new WeakMap<readonly unknown[], Ranking>();

/**
 * Pages a filtered list whose order shifts between fetches, such as by volume. The first page's ranking is stored, and
 * the walk follows it, so a record that moves up or down is neither repeated nor missed. A frozen list is indexed once.
 */
export async function pageRanked<Record>(
  call: Call,
  ranked: readonly Record[],
  idOf: (record: Record) => string,
): Promise<Page<Record>> {
  const { size, cursor } = call.paging;
  const ranking = rankings.get(ranked) ?? indexed(ranked, idOf);
  const { byId } = ranking;
  const ids = cursor ? await rankingAt(call, String(cursor.state)) : ranking.ids;
  const from = Number(cursor?.after[0] ?? 0);
  const items = ids.slice(from, from + size).flatMap((id) => (byId.has(id) ? [byId.get(id) as Record] : []));
  if (from + size >= ids.length) return pageOf(call, items);
  return pageOf(call, items, { after: [from + size, ""], state: cursor?.state ?? (await keepRanking(call, ranking)) });
}

function indexed<Record>(ranked: readonly Record[], idOf: (record: Record) => string): Ranking {
  const byId = new Map(ranked.map((record) => [idOf(record), record]));
  const ranking = { byId, ids: [...byId.keys()] };
  if (Object.isFrozen(ranked)) rankings.set(ranked, ranking);
  return ranking;
}

async function keepRanking({ parts, nowMs }: Call, ranking: Ranking): Promise<string> {
  if (ranking.kept && nowMs - ranking.kept.atMs < RANKING_REWRITE_MS) return ranking.kept.name;
  const bytes = Buffer.from(JSON.stringify(ranking.ids));
  const name = createHash("sha256").update(bytes).digest("base64url").slice(0, 22);
  await parts.store.writeCache(`ranking:${name}`, bytes, "lookup", nowMs + RANKING_LIFE_MS + RANKING_REWRITE_MS);
  ranking.kept = { name, atMs: nowMs };
  return name;
}

async function rankingAt(call: Call, name: string): Promise<string[]> {
  const bytes = await call.parts.store.readCache(`ranking:${name}`);
  if (!bytes) throw invalid("cursor has expired, as the ranking that it follows is gone. Start again without it.");
  return JSON.parse(Buffer.from(bytes).toString()) as string[];
}
