import { createHash } from "node:crypto";
import { invalid } from "../base/errors.js";
import { indexAfter, type Position } from "../base/order.js";
import { HOUR_MS, MINUTE_MS } from "../base/time.js";
import { sharedCacheOf } from "../store/store.js";
import type { RequestContext } from "./context.js";
import type { Cursor } from "./cursor.js";

export interface Page<Item> {
  items: Item[];
  pagination: { cursor: string; hasMore: boolean };
}

/** A page that has looked at this many records ends there, however few of them matched. */
export const MAX_RECORDS_SCANNED = 50_000;

/** Ends a page. With no cursor it is the last. */
export function pageOf<Item>(context: RequestContext, items: Item[], next?: Cursor): Page<Item> {
  return { items, pagination: { cursor: next ? context.paging.write(next) : "", hasMore: next !== undefined } };
}

/** Pages a list that `sortedBy(records, positionOf)` has put in order. */
export function pageSorted<Item>(
  context: RequestContext,
  records: readonly Item[],
  positionOf: (record: Item) => Position,
  keep: (record: Item) => boolean = () => true,
): Page<Item> {
  const { size, cursor } = context.paging;
  const items: Item[] = [];
  const from = cursor ? indexAfter(records, positionOf, cursor.after) : 0;
  for (let index = from; index < records.length; index++) {
    if (index - from === MAX_RECORDS_SCANNED)
      return pageOf(context, items, { after: positionOf(records[index - 1] as Item) });
    const record = records[index] as Item;
    if (!keep(record)) continue;
    if (items.length === size) return pageOf(context, items, { after: positionOf(items[size - 1] as Item) });
    items.push(record);
  }
  return pageOf(context, items);
}

const RANKING_LIFE_MS = 6 * HOUR_MS;
// The store may evict a ranking, so one that is in use is written again this often.
const RANKING_REWRITE_MS = MINUTE_MS;

interface Ranking {
  readonly byId: ReadonlyMap<string, unknown>;
  readonly ids: readonly string[];
  stored?: { name: string; atMs: number };
}

const rankings = new WeakMap<readonly unknown[], Ranking>();

/**
 * Pages a filtered list whose order shifts between fetches, such as by volume. The first page's ranking is stored, and
 * the walk follows it, so a record that moves up or down is neither repeated nor missed. A frozen list is indexed once.
 */
export async function pageRanked<Item>(
  context: RequestContext,
  ranked: readonly Item[],
  idOf: (record: Item) => string,
): Promise<Page<Item>> {
  const { size, cursor } = context.paging;
  const ranking = rankings.get(ranked) ?? indexed(ranked, idOf);
  const { byId } = ranking;
  const ids = cursor ? await rankingAt(context, String(cursor.state)) : ranking.ids;
  const from = Number(cursor?.after[0] ?? 0);
  const items = ids.slice(from, from + size).flatMap((id) => (byId.has(id) ? [byId.get(id) as Item] : []));
  if (from + size >= ids.length) return pageOf(context, items);
  return pageOf(context, items, {
    after: [from + size, ""],
    state: cursor?.state ?? (await storeRanking(context, ranking)),
  });
}

function indexed<Item>(ranked: readonly Item[], idOf: (record: Item) => string): Ranking {
  const byId = new Map(ranked.map((record) => [idOf(record), record]));
  const ranking = { byId, ids: [...byId.keys()] };
  if (Object.isFrozen(ranked)) rankings.set(ranked, ranking);
  return ranking;
}

async function storeRanking({ parts, nowMs }: RequestContext, ranking: Ranking): Promise<string> {
  if (ranking.stored && nowMs - ranking.stored.atMs < RANKING_REWRITE_MS) return ranking.stored.name;
  const bytes = Buffer.from(JSON.stringify(ranking.ids));
  const name = createHash("sha256").update(bytes).digest("base64url").slice(0, 22);
  await sharedCacheOf(parts.store).write(
    `ranking:${name}`,
    bytes,
    "lookup",
    nowMs + RANKING_LIFE_MS + RANKING_REWRITE_MS,
  );
  ranking.stored = { name, atMs: nowMs };
  return name;
}

async function rankingAt(context: RequestContext, name: string): Promise<string[]> {
  const bytes = await sharedCacheOf(context.parts.store).read(`ranking:${name}`);
  if (!bytes) throw invalid("cursor has expired, as the ranking that it follows is gone. Start again without it.");
  return JSON.parse(Buffer.from(bytes).toString()) as string[];
}
