// The whole server in this process, on a clock that jumps. Polls and provider calls still go over HTTP.
import { createApp } from "../../src/app.js";
import { createLog } from "../../src/base/log.js";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../src/base/time.js";
import { defaultTiming } from "../../src/base/timing.js";
import type { Poll } from "./polls.js";

/** These sources report themselves as incomplete until they have learned the usual traffic. */
const LEARNING = /^(aisstream|digitraffic)-disruptions$/;

export interface Simulation {
  environment: Record<string, string | undefined>;
  polls: readonly Poll[];
  startMs: number;
  minutes: number;
  /** How far the clock jumps. A source with a shorter interval runs once a step. */
  stepMs?: number;
  /** Default: in memory. */
  dataDir?: string;
  /** Runs once, when the first start has fetched what it catches up on. */
  afterStart?(): Promise<void>;
  /** Tells the gateway the time. */
  setTime(nowMs: number): Promise<void> | void;
}

// The real ticker looks each second. A feed falls due a tenth of its life early, which this step never jumps over.
const REFRESH_STEP_MS = 5 * SECOND_MS;

/** Ingests, and sends every poll each minute. Gives how often each operation was refused, or had a source that was not fresh. */
export async function simulate({
  environment,
  polls,
  startMs,
  minutes,
  stepMs = REFRESH_STEP_MS,
  dataDir,
  afterStart,
  setTime,
}: Simulation): Promise<Map<string, number>> {
  let nowMs = startMs;
  const app = await createApp({
    environment,
    sandbox: false,
    dataDir,
    clock: { now: () => nowMs },
    log: createLog("error"),
    timing: {
      ...defaultTiming,
      coldWaitMs: MINUTE_MS,
      refreshWaitMs: MINUTE_MS,
      paced: false,
      background: false,
      watchTickMs: DAY_MS,
    },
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
    await setTime(nowMs);
    app.startIngestion();
    await app.ingestion.runDue();
    await afterStart?.();
    for (; nowMs < startMs + minutes * MINUTE_MS; nowMs += stepMs) {
      await setTime(nowMs);
      app.feeds.refreshDue();
      if ((nowMs - startMs) % MINUTE_MS === 0) {
        await app.ingestion.runDue();
        await Promise.all(polls.map(poll));
      }
      await app.feeds.idle();
    }
    // What falls due at the very end belongs to the time simulated, as the first start does not.
    await setTime(nowMs);
    await app.ingestion.runDue();
    for (const { labels, value } of (await app.ingestion.metrics.runs.get()).values)
      if (labels.outcome === "failed" || (labels.outcome === "incomplete" && !LEARNING.test(String(labels.task))))
        shortfalls.set(`ingestion, ${labels.task} ${labels.outcome}`, value);
  } finally {
    await app.close();
  }
  return shortfalls;
}
