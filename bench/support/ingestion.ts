import { setTimeout as sleep } from "node:timers/promises";
import { allKinds } from "../../src/ingest/kinds/index.js";
import type { Server } from "./server.js";

export const ALL_SOURCES = allKinds.flatMap(({ sources }) => sources.map(({ id }) => id));

/** Waits until each of these sources has run. */
export async function ingested(server: Server, sources: readonly string[]): Promise<void> {
  for (;;) {
    await sleep(1000);
    const metrics = await server.get("/metrics");
    const runs = sources.map((id) =>
      metrics.split("\n").find((line) => line.includes(`task="${id}"`) && line.includes("outcome=")),
    );
    const failed = runs.find((line) => line?.includes('"failed"'));
    if (failed) throw new Error(failed);
    if (runs.every(Boolean)) return;
  }
}

/** Waits until the server has used less than a twentieth of its core for a second. */
export async function idle(server: Server): Promise<void> {
  for (let before = -1; server.cpuSeconds() - before > 0.05; await sleep(1000)) before = server.cpuSeconds();
}
