import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../src/base/errors.js";
import { addTo } from "../../src/base/maps.js";
import type { Orders } from "../gateway/main.js";
import type { Server } from "../support/server.js";

/** The caller who misbehaves. */
export interface Rival {
  readonly url: string;
  /** It has every scope, and the default rate limit. */
  readonly key: string;
  /** Aborts when the time is up. */
  readonly signal: AbortSignal;
}

/** One way to misbehave. Each gets a server of its own. */
export interface Scenario {
  readonly name: string;
  readonly orders?: Orders;
  env?(gatewayUrl: string): object;
  /** Fills the data directory before the server starts. */
  seed?(directory: string): Promise<void>;
  /** Runs before anything is measured. */
  prepare?(server: Server): Promise<unknown>;
  /** Says what the rival got, such as a count of statuses. */
  run(rival: Rival): Promise<string>;
}

/** Calls `attempt` in several loops until the time is up, and counts its outcomes. */
export async function repeat(
  signal: AbortSignal,
  { loops, pauseMs }: { loops: number; pauseMs: number },
  attempt: (index: number) => Promise<string | number>,
): Promise<string> {
  const counts = new Map<string | number, number>();
  let attempts = 0;
  const loop = async (): Promise<void> => {
    while (!signal.aborted) {
      addTo(
        counts,
        await attempt(attempts++).catch((error: unknown) => (signal.aborted ? "open at the end" : messageOf(error))),
        1,
      );
      await sleep(pauseMs);
    }
  };
  await Promise.all(Array.from({ length: loops }, loop));
  return [...counts].map(([outcome, count]) => `${count} × ${outcome}`).join(", ");
}

/** Reads the whole reply, keeps none of it, and gives its status. */
export async function statusOf(url: string, init: RequestInit): Promise<number> {
  const response = await fetch(url, init);
  await response.body?.pipeTo(new WritableStream());
  return response.status;
}
