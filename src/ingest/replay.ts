// The sandbox's past is made by running ingestion over the samples at earlier times, so no kind or job needs code for it.
import { z } from "zod";
import type { Setting } from "../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../base/time.js";
import type { History } from "../store/history.js";
import type { EventKind, EventSource } from "./event-source.js";

export const sandboxDays: Setting<number> = {
  name: "WORLDMON_SANDBOX_DAYS",
  about: "How many days of invented history `serve --sandbox` starts with. 0 gives none.",
  schema: z
    .string()
    .regex(/^(?:\d{1,2}|[1-3]\d\d)$/, "must be a whole number of days, from 0 to 399")
    .transform(Number)
    .default(30),
};

/** Reading every kind is costly, however short a time it covers. */
const STEP_DAYS = 3;
/** A step, and enough besides to see what was revised since the run before. */
const LOOK_BACK_MS = STEP_DAYS * DAY_MS + 7 * HOUR_MS;

/** Where providers report the same happenings, the best one that covers the kind is enough, at half the cost. */
function sourcesToReplay({ sources, merge }: EventKind): readonly EventSource[] {
  const first = sources.findIndex(({ isSupplementary }) => !isSupplementary);
  return merge && first >= 0 ? sources.slice(0, first + 1) : sources;
}

/** The same kinds, with each read accounting for the time since the run before. */
export function forReplay(kinds: readonly EventKind[]): EventKind[] {
  return kinds.map((kind) => ({
    ...kind,
    sources: sourcesToReplay(kind).map(({ archive, ...source }) => ({
      ...source,
      everyMs: MINUTE_MS,
      lookBackMs: LOOK_BACK_MS,
      ...(archive && { archive: { ...archive, catchUpMs: 0 } }),
    })),
  }));
}

/** Whether a day's run reads events: in steps, then a day ago, then now. The other days only add to the series. */
export function readsEvents(index: number, runs: number): boolean {
  return index % STEP_DAYS === 0 || index >= runs - 2;
}

/** One for each day, oldest first, and the last is now. None is before what is recorded already. */
export async function replayTimes(history: History, days: number, nowMs: number): Promise<number[]> {
  const { events, series } = history;
  const [last] = await events.changesAfter(Math.max((await events.lastSequence()) - 1, 0), 1);
  const recordedUntilMs = (await series.list()).reduce(
    (latestMs, { endMs }) => Math.max(latestMs, endMs),
    Number(last?.event.recordedAt ?? 0),
  );
  const times = Array.from({ length: days + 1 }, (_, day) => nowMs - (days - day) * DAY_MS);
  return times.filter((atMs) => atMs > recordedUntilMs + MINUTE_MS);
}
