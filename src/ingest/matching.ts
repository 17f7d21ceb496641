import { type Event, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { Slice } from "../base/slices.js";
import type { EventHistory, EventQuery, Period, StoredEvent } from "../store/history.js";
import type { EventKind, EventSource, MergeRule } from "./event-source.js";
import { type Reply, withShapes } from "./reply.js";
import { idsOf, type Revision, shouldHold } from "./revisions.js";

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
  // A retracted event may have been a duplicate, whose record now belongs to another.
  const loose = reply.events.filter(
    (record) =>
      record.status !== Status.RETRACTED &&
      (matches.get(record)?.event.status ?? Status.RETRACTED) === Status.RETRACTED,
  );
  if (kind.merge && loose.length > 0) {
    const nearby = await eventsAround(events, kind, loose, kind.merge.withinMs);
    const owners = new Map(nearby.flatMap((stored) => stored.event.relatedIds.map((id) => [id, stored])));
    for (const record of loose) if (owners.has(record.id)) matches.set(record, owners.get(record.id) as StoredEvent);
    const taken = new Set([...matches.values()].map(({ event }) => event.id));
    const candidates = nearby.filter((stored) => !taken.has(stored.event.id) && canJoin(stored, kind, reply));
    const unknown = loose.filter((record) => !matches.has(record));
    for (const [record, stored] of await closestPairs(kind.merge, unknown, await withShapes(events, candidates)))
      matches.set(record, stored);
  }
  const shaped = await withShapes(events, [...matches.values()]);
  return new Map([...matches.keys()].map((record, index) => [record, shaped[index] as StoredEvent]));
}

/** For each of these revised events, another recorded event that now proves to be the same happening. */
export async function findDuplicates(
  events: EventHistory,
  kind: EventKind,
  revised: readonly Revision[],
  untouchable: ReadonlySet<string>,
): Promise<Map<Event, StoredEvent>> {
  const { merge, sources } = kind;
  if (!merge || revised.length === 0) return new Map();
  const own = revised.map(({ event }) => event);
  const nearby = await eventsAround(events, kind, own, merge.withinMs);
  const candidates = await withShapes(
    events,
    nearby.filter(({ event }) => !untouchable.has(event.id)),
  );
  const pairs = await closestPairs(merge, own, candidates);
  for (const revision of revised) {
    const other = pairs.get(revision.event);
    if (!other || idsOf(other.event).some((id) => idsOf(revision.event).includes(id))) continue;
    if (sources.some((source) => hasRecordFrom(revision, source) && hasRecordFrom(other, source)))
      pairs.delete(revision.event);
  }
  return pairs;
}

export function hasRecordFrom({ event, source }: Revision, { id, provider }: EventSource): boolean {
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
