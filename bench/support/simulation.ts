// The whole server in this process, on a clock that jumps. Polls and provider calls still go over HTTP.
import { createApp } from "../../src/app.js";
import { createLog } from "../../src/base/log.js";
import { MINUTE_MS, SECOND_MS } from "../../src/base/time.js";
import { defaultTiming } from "../../src/base/timing.js";
import type { Poll } from "./polls.js";

export interface Simulation {
  environment: Record<string, string | undefined>;
  polls: readonly Poll[];
  startMs: number;
  minutes: number;
  /** Tells the gateway the time. */
  setTime(nowMs: number): Promise<void> | void;
}

// The real ticker looks each second. A feed falls due a tenth of its life early, which this step never jumps over.
const REFRESH_STEP_MS = 5 * SECOND_MS;

/** Sends every poll each minute. Gives how often each operation was refused, or had a source that was not fresh. */
export async function simulate({
  environment,
  polls,
  startMs,
  minutes,
  setTime,
}: Simulation): Promise<Map<string, number>> {
  let nowMs = startMs;
  const app = await createApp({
    environment,
    sandbox: false,
    dataDir: undefined,
    clock: { now: () => nowMs },
    log: createLog("error"),
    timing: { ...defaultTiming, coldWaitMs: MINUTE_MS, refreshWaitMs: MINUTE_MS, paced: false, background: false },
  });
  const url = await app.listen("127.0.0.1", 0);
  const shortfalls = new Map<string, number>();
  const poll = async ({ name, send }: Poll): Promise<void> => {
    const body = await send(url, nowMs);
    const error = /^\{"error":"(\w+)","message"/.exec(body)?.[1];
    const fault =
      error ?? /"provider":"[\w-]+","state":"(STALE|PARTIAL|UNAVAILABLE)"/.exec(body)?.[0].replace(/"(\w+":)?/g, "");
    if (fault && fault !== "not_configured")
      shortfalls.set(`${name} ${fault}`, (shortfalls.get(`${name} ${fault}`) ?? 0) + 1);
  };
  try {
    for (; nowMs < startMs + minutes * MINUTE_MS; nowMs += REFRESH_STEP_MS) {
      await setTime(nowMs);
      app.feeds.refreshDue();
      if ((nowMs - startMs) % MINUTE_MS === 0) await Promise.all(polls.map(poll));
      await app.feeds.idle();
    }
  } finally {
    await app.close();
  }
  return shortfalls;
}
