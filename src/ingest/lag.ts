import type { Event_Kind } from "../../gen/worldmon/events/v1/event_pb.js";
import type { EventHistory } from "../store/history.js";
import type { EventKind } from "./event-source.js";

export interface KindLag {
  kind: Event_Kind;
  /** Since the end of the latest time that a main source covered. Undefined when none ever has. */
  lagMs: number | undefined;
  isBlind: boolean;
}

export async function lagsOf(events: EventHistory, kinds: readonly EventKind[], nowMs: number): Promise<KindLag[]> {
  const ids = ({ sources }: EventKind): string[] =>
    sources.flatMap(({ id, isSupplementary }) => (isSupplementary ? [] : id));
  const covered = await events.coveredPeriods(kinds.flatMap(ids), { startMs: 0, endMs: nowMs });
  // Each source's periods are in order, so its last one stays.
  const ends = new Map(covered.map(({ source, endMs }) => [source, endMs]));
  return kinds.map((kind) => {
    const own = ids(kind).flatMap((id) => ends.get(id) ?? []);
    const lagMs = own.length > 0 ? Math.max(0, nowMs - Math.max(...own)) : undefined;
    return { kind: kind.kind, lagMs, isBlind: lagMs === undefined || lagMs > kind.patienceMs };
  });
}
