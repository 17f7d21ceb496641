import { type Event, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { Slice } from "../base/slices.js";
import type { EventHistory, EventQuery, Period, StoredEvent } from "../store/history.js";
import type { EventKind, EventSource, MergeRule } from "./event-source.js";
import { type Reply, withShapes } from "./reply.js";
import { idsOf, shouldHold } from "./revisions.js";

const PAGE_SIZE = 5000;

/** Pairs each of a reply's records with the recorded event that it is about. One with no entry is a new event. */
export async function matchRecords(
  events: EventHistory,
  kind: EventKind,
  reply: Reply,
): Promise<Map<Event, StoredEvent>> {
  const known = await events.latest(reply.events.flatMap(idsOf));
  const matches = new Map<Event, StoredEvent>();
  for (const record of reply.events) {
    const stored = idsOf(record).flatMap((id) => known.get(id) ?? [])[0];
    if (stored) matches.set(record, stored);
  }
  const unknown = reply.events.filter((record) => !matches.has(record) && record.status !== Status.RETRACTED);
  if (kind.merge && kind.sources.length > 1 && unknown.length > 0) {
    const taken = new Set([...matches.values()].map(({ event }) => event.id));
    const nearby = await eventsAround(events, kind, unknown, kind.merge.withinMs);
    const candidates = nearby.filter((stored) => !taken.has(stored.event.id) && canJoin(stored, kind, reply));
    for (const [record, stored] of await closestPairs(kind.merge, unknown, await withShapes(events, candidates)))
      matches.set(record, stored);
  }
  const shaped = await withShapes(events, [...matches.values()]);
  return new Map([...matches.keys()].map((record, index) => [record, shaped[index] as StoredEvent]));
}

export function hasRecordFrom({ event, source }: StoredEvent, { id, provider }: EventSource): boolean {
  return source === id || idsOf(event).some((own) => own.startsWith(provider.id));
}

/** Two records from one provider are two happenings, unless it has replaced one that others confirm. */
function canJoin(stored: StoredEvent, kind: EventKind, reply: Reply): boolean {
  if (!hasRecordFrom(stored, reply.source)) return true;
  const isConfirmed = kind.sources.some(
    (other) => other.provider !== reply.source.provider && hasRecordFrom(stored, other),
  );
  return isConfirmed && shouldHold(reply, stored.event);
}

/** In a swarm several pairs may pass the rule, so those that are closest in time are made first. */
async function closestPairs(
  rule: MergeRule,
  records: readonly Event[],
  candidates: readonly StoredEvent[],
): Promise<Map<Event, StoredEvent>> {
  const spans = candidates.map((stored) => ({ stored, ...spanOf(stored.event, 0) }));
  const pairs: { record: Event; stored: StoredEvent; apartMs: number }[] = [];
  const slice = new Slice();
  for (const record of records) {
    const own = spanOf(record, rule.withinMs);
    for (const { stored, startMs, endMs } of spans) {
      if (startMs > own.endMs || endMs < own.startMs || !rule.isSame(stored.event, record)) continue;
      pairs.push({ record, stored, apartMs: Math.abs(Number(record.startedAt) - startMs) });
    }
    if (slice.spent()) await slice.next();
  }
  const chosen = new Map<Event, StoredEvent>();
  const taken = new Set<StoredEvent>();
  for (const { record, stored } of pairs.sort((a, b) => a.apartMs - b.apartMs)) {
    if (chosen.has(record) || taken.has(stored)) continue;
    chosen.set(record, stored);
    taken.add(stored);
  }
  return chosen;
}

async function eventsAround(
  events: EventHistory,
  { kind }: EventKind,
  records: readonly Event[],
  marginMs: number,
): Promise<StoredEvent[]> {
  const period = records
    .map((record) => spanOf(record, marginMs))
    .reduce((a, b) => ({ startMs: Math.min(a.startMs, b.startMs), endMs: Math.max(a.endMs, b.endMs) }));
  const query: EventQuery = { period, kinds: [kind], limit: PAGE_SIZE };
  const found: StoredEvent[] = [];
  for (;;) {
    const page = await events.find(query);
    found.push(...page);
    const last = page[PAGE_SIZE - 1]?.event;
    if (!last) return found;
    query.after = { startedAtMs: Number(last.startedAt), id: last.id };
  }
}

/** The greatest time that a Date can hold. */
const END_OF_TIME_MS = 8.64e15;

function spanOf({ startedAt, endedAt, status }: Event, marginMs: number): Period {
  const endMs = status === Status.ACTIVE ? END_OF_TIME_MS : Number(endedAt || startedAt) + marginMs;
  return { startMs: Number(startedAt) - marginMs, endMs };
}
