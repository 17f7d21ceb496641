import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Setting } from "../base/settings.js";
import { DAY_MS, HOUR_MS } from "../base/time.js";
import type { Job } from "../request/job.js";
import type { History } from "../store/history.js";

/** Longer than the time between two tries of a writer that waits for the lock. */
const PAUSE_MS = 20;

export const historyDays: Setting<number> = {
  name: "WORLDMON_HISTORY_DAYS",
  about: "How many days of events, scores and series are kept. 0 keeps all.",
  schema: z
    .string()
    .regex(/^\d{1,5}$/, "must be a whole number of days, or 0 to keep all")
    .transform(Number)
    .default(400),
};

/** Removes the history that is older than `days`, a little at a time, so that other writers get their turn. */
export async function removeOldHistory(history: History, days: number): Promise<void> {
  if (days === 0) return;
  const beforeMs = (await history.trustedNow()) - days * DAY_MS;
  while (await history.removeBefore(beforeMs)) await sleep(PAUSE_MS);
}

/** `days` is the value of `historyDays`. */
export function retentionJob(days: number): Job {
  return {
    id: "retention",
    everyMs: HOUR_MS,
    async run({ parts: { store } }) {
      if (store.history) await removeOldHistory(store.history, days);
    },
  };
}
