import { Event_Kind as Kind, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { backgroundContext } from "../../src/request/background.js";
import { Failure } from "../../src/upstream/failure.js";
import { defineProvider } from "../../src/upstream/provider.js";
import { DAY, HOUR, MINUTE, NOW, startApi } from "./api.js";

export const ALL_TIME = { startMs: 0, endMs: NOW + 10_000 * DAY };

/** A source that gives its `records`. Set `isDown`, `contribution` or `ageMs` to spoil its replies. */
export function fakeSource(id, options = {}) {
  const provider = defineProvider({ id, name: id, url: "", attribution: "", licence: "", commercialUse: "allowed" });
  const source = {
    id: `${id}-events`,
    provider,
    everyMs: MINUTE,
    lookBackMs: DAY,
    whenAbsent: "retracted",
    records: [],
    periods: [],
    ageMs: 0,
    async read({ context, period }) {
      source.periods.push(period);
      if (source.isDown) {
        context.report(provider, { failure: new Failure("unreachable", "answered 500") });
        throw context.toUnavailableError();
      }
      context.report(provider, { fetchedAtMs: context.nowMs - source.ageMs, ...source.contribution });
      const isInPeriod = ({ startedAt }) => startedAt >= period.startMs && startedAt <= period.endMs;
      return source.archive ? source.records.filter(isInPeriod) : source.records;
    },
    ...options,
  };
  return source;
}

export const archive = (catchUpMs = 0) => ({ startsAtMs: () => NOW - 100 * DAY, stepMs: DAY, catchUpMs });

export function instant(id, atMs = NOW - HOUR, fields = {}) {
  return { id, title: id, status: Status.ENDED, startedAt: BigInt(atMs), endedAt: BigInt(atMs), ...fields };
}

export const ongoing = (id, fields = {}) => ({ id, title: id, startedAt: BigInt(NOW - HOUR), ...fields });

/** Records that start within 10 s of each other are one happening. */
export function fakeKind(sources) {
  const merge = { withinMs: 10_000, isSame: (a, b) => Math.abs(Number(a.startedAt - b.startedAt)) <= 10_000 };
  return { kind: Kind.EARTHQUAKE, sources, merge, patienceMs: HOUR };
}

/** A server with one kind, made of these sources. */
export async function startIngesting(sources, options = {}) {
  const kind = fakeKind(sources);
  const api = await startApi({ kinds: [kind], ...options });
  const { events } = api.app.store.history;
  return {
    ...api,
    kind,
    events,
    /** Lets time pass, and asks as a question would. Gives the reply's `sources`. */
    async ask(passed = { minutes: 1 }) {
      api.clock.advance(passed);
      const context = backgroundContext(api.app);
      await api.app.ingestion.prepare([kind], context);
      return context.sourceReport.sources(false);
    },
    /** The change log, as `id revision status title`. */
    async log() {
      const changes = await events.changesAfter(0, 1000);
      return changes.map(({ event }) => `${event.id} ${event.revision} ${Status[event.status]} ${event.title}`);
    },
    async covered({ id }) {
      return (await events.coveredPeriods([id], ALL_TIME)).map(({ startMs, endMs }) => [startMs, endMs]);
    },
  };
}
