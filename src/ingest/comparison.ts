import { type Event, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { messageOf } from "../base/errors.js";
import type { Settings } from "../base/settings.js";
import { Slice } from "../base/slices.js";
import { HOUR_MS } from "../base/time.js";
import { eventBounds } from "../datasets/area.js";
import { isFutureDated } from "../feeds/entry.js";
import type { EventWrite, StoredEvent } from "../store/history.js";
import { whySwitchedOff } from "../upstream/provider.js";
import type { EventKind, EventSource } from "./event-source.js";
import { findDuplicates, hasRecordFrom, matchRecords } from "./matching.js";
import { type ReadParts, type Reply, readSource, withShapes } from "./reply.js";
import {
  following,
  hasSameContent,
  idsOf,
  type Revision,
  shouldHold,
  whenAbsent,
  withRelatedIds,
} from "./revisions.js";

/** An event this recent is still news when a backfill happens to see it first. */
const NEWS_FOR_MS = HOUR_MS;

/** Compares one reply with what is recorded, to find the revisions that it calls for. */
export class Comparison {
  readonly #otherReplies = new Map<EventSource, Promise<Reply>>();

  constructor(
    private readonly parts: ReadParts & { settings: Settings },
    private readonly kind: EventKind,
    private readonly reply: Reply,
  ) {}

  async changes({ backfilled }: { backfilled: boolean }): Promise<EventWrite[]> {
    const { parts, kind, reply } = this;
    const matches = await matchRecords(parts.events, kind, reply);
    const writes: EventWrite[] = [];
    const seen = new Set<string>();
    const slice = new Slice();
    const propose = (next: Revision | undefined, stored?: StoredEvent): void => {
      if (!next || (stored && hasSameContent(next.event, stored.event))) return;
      const { event, bounds } = this.#withBounds(next.event);
      if (stored && event !== next.event && hasSameContent(event, stored.event)) return;
      writes.push({ event, bounds, source: next.source, previousRevision: stored?.event.revision ?? 0 });
    };
    for (const record of reply.events) {
      const stored = matches.get(record);
      const ids = stored ? [stored.event.id] : idsOf(record);
      if (ids.some((id) => seen.has(id))) continue;
      for (const id of ids) seen.add(id);
      if (stored) propose(await this.#reported(stored, record), stored);
      else if (record.status !== Status.RETRACTED) {
        const isOld = backfilled && record.startedAt < reply.newestFetchMs - NEWS_FOR_MS;
        propose({ event: withRelatedIds({ ...record, backfilled: isOld }, []), source: reply.source.id });
      }
      if (slice.spent()) await slice.next();
    }
    for (const stored of await this.#missing(seen))
      propose(await this.#withdrawn(stored, whenAbsent(stored.event, reply)), stored);
    return this.#withoutDuplicates(writes);
  }

  /** Of two events that a correction shows to be one, that with the better source stays and the other is retracted. */
  async #withoutDuplicates(writes: EventWrite[]): Promise<EventWrite[]> {
    const { parts, kind } = this;
    const revised = writes.filter(
      ({ event, previousRevision }) => previousRevision > 0 && event.status !== Status.RETRACTED,
    );
    const duplicates = await findDuplicates(parts.events, kind, revised, new Set(writes.map(({ event }) => event.id)));
    const rankOf = ({ source }: Revision): number => kind.sources.findIndex(({ id }) => id === source);
    return writes.flatMap((write) => {
      const stored = duplicates.get(write.event);
      if (!stored) return [write];
      const other = {
        ...this.#withBounds(stored.event),
        source: stored.source,
        previousRevision: stored.event.revision,
      };
      const [kept, dropped] = rankOf(write) < rankOf(other) ? [write, other] : [other, write];
      return [
        { ...dropped, event: { ...dropped.event, status: Status.RETRACTED } },
        { ...kept, event: withRelatedIds(kept.event, idsOf(dropped.event)) },
      ];
    });
  }

  async #reported(stored: StoredEvent, record: Event): Promise<Revision | undefined> {
    const { event } = stored;
    const { source, newestFetchMs } = this.reply;
    const isJoining = !idsOf(event).includes(record.id);
    if (!isJoining && this.#predates(newestFetchMs, event)) return undefined;
    if (record.status === Status.RETRACTED)
      return stored.source === source.id ? this.#withdrawn(stored, following(event, record)) : undefined;
    if (await this.#takesOver(stored, record)) return { event: following(event, record), source: source.id };
    return isJoining ? { event: withRelatedIds(event, idsOf(record)), source: stored.source } : undefined;
  }

  /** A lesser source takes over only from one that has dropped the event, so the two never alternate. */
  async #takesOver(stored: StoredEvent, record: Event): Promise<boolean> {
    const { sources } = this.kind;
    const followed = sources.find(({ id }) => id === stored.source);
    if (!followed || sources.indexOf(this.reply.source) <= sources.indexOf(followed)) return true;
    if (stored.event.status === Status.RETRACTED || whySwitchedOff(followed.provider, this.parts.settings)) return true;
    return record.status !== stored.event.status && (await this.#recordFrom(followed, stored.event)) === "absent";
  }

  /** The source that an event follows has dropped it. It goes on with the best source that still reports it. */
  async #withdrawn(stored: StoredEvent, withdrawn: Event): Promise<Revision | undefined> {
    for (const other of this.kind.sources) {
      if (other.provider === this.reply.source.provider || !hasRecordFrom(stored, other)) continue;
      const record = await this.#recordFrom(other, stored.event);
      if (record === "unknown") return undefined;
      if (record !== "absent") return { event: following(stored.event, record), source: other.id };
    }
    return { event: withdrawn, source: stored.source };
  }

  async #recordFrom(source: EventSource, event: Event): Promise<Event | "absent" | "unknown"> {
    const { parts, kind, reply } = this;
    const isRegular = !source.archive || (reply.isCurrent && source.lookBackMs >= reply.source.lookBackMs);
    const reading =
      this.#otherReplies.get(source) ?? readSource(parts, kind, source, isRegular ? undefined : reply.period);
    this.#otherReplies.set(source, reading);
    const { events, report, isWhole } = await reading;
    // A provider that is not configured reports nothing. One that is down may still report it.
    if (!isWhole && report.degraded) return "unknown";
    const ids = idsOf(event);
    const isOfEvent = (record: Event): boolean => idsOf(record).some((id) => ids.includes(id));
    return events.find((record) => record.status !== Status.RETRACTED && isOfEvent(record)) ?? "absent";
  }

  async #missing(seen: ReadonlySet<string>): Promise<StoredEvent[]> {
    const { parts, reply } = this;
    if (!reply.isWhole || reply.source.whenAbsent === "unchanged") return [];
    const recorded = await parts.events.ofSource(reply.source.id, reply.period);
    const missing = recorded.filter(
      ({ event }) => !seen.has(event.id) && shouldHold(reply, event) && !this.#predates(reply.oldestFetchMs, event),
    );
    return withShapes(parts.events, missing);
  }

  /** A time of recording in the future comes from a wrong clock, and must not freeze the event. */
  #predates(fetchedAtMs: number, { recordedAt }: Event): boolean {
    return fetchedAtMs < Number(recordedAt) && !isFutureDated(Number(recordedAt), this.parts.clock.now());
  }

  /** One shape that cannot be read must not hold back the rest of the reply. */
  #withBounds(event: Event): Pick<EventWrite, "event" | "bounds"> {
    try {
      return { event, bounds: eventBounds(event) };
    } catch (error) {
      this.parts.log.warn({ event: event.id, cause: messageOf(error) }, "an event's shape was left out");
      const point = { ...event, geometry: "" };
      return { event: point, bounds: eventBounds(point) };
    }
  }
}
