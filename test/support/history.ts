import { create } from "@bufbuild/protobuf";
import { onTestFinished } from "vitest";
import { Event_Status, EventSchema } from "../../gen/worldmon/events/v1/event_pb.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { NOW } from "./api.js";

export const ALL_TIME = { startMs: 0, endMs: 2 * NOW };

/** A revision to commit. With `lastsMs: Infinity` it is active. */
export function write(id, { at = NOW, lastsMs = 0, after = 0, source = "s", bounds = [], ...fields } = {}) {
  const life =
    lastsMs === Infinity
      ? { status: Event_Status.ACTIVE }
      : { status: Event_Status.ENDED, endedAt: BigInt(at + lastsMs) };
  const event = create(EventSchema, { id, kind: 1, confidence: 3, startedAt: BigInt(at), ...life, ...fields });
  return { event, previousRevision: after, source, bounds };
}

export const commit = ({ history }, ...events) => history.events.commit({ events, covered: [] });
export const cover = ({ history }, startMs, endMs, source = "s") =>
  history.events.commit({ events: [], covered: [{ source, startMs, endMs }] });

/** Such as `a1`, for revision 1 of the event a. */
export const labelsOf = (stored) => stored.map(({ event }) => event.id + event.revision);
export const found = async ({ history }, query) =>
  labelsOf(await history.events.find({ period: ALL_TIME, limit: 1000, ...query }));

export function openForTest(directory, clock) {
  const store = openSqliteStore({ directory, clock });
  onTestFinished(() => store.close());
  return store;
}
