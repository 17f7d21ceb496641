// The question that the history benchmarks ask: the newest events near a point in a busy cluster.
import { setTimeout as sleep } from "node:timers/promises";
import { type Gateway, type Server, startServer } from "./server.js";

/** At 200,000 events each of these still fills a page in 30 days, so both sizes send the same number. */
export const BUSIEST_CLUSTERS = 15;
export const LIST = "/api/events/v1/list-events";

export async function startHistoryServer(gateway: Gateway, env: object, cwd?: string): Promise<Server> {
  const server = await startServer(gateway, { WORLDMON_INGEST: "off", WORLDMON_HISTORY_DAYS: "0", ...env }, cwd);
  // The first question brings every kind up to date.
  while (/warming_up|loading/.test(await server.get(`${LIST}?page_size=1`))) await sleep(500);
  return server;
}

/** A point within a quarter of a degree of the middle of a cluster. `range` is the rest of the query. */
export function nearbyPath(range: string): { lua: string } {
  return {
    lua: `string.format("${LIST}?lat=%.5f&lon=%.5f&${range}",
      (n % ${BUSIEST_CLUSTERS} + 1) * 37 % 113 - 52.55 + n * 7919 % 49999 / 100000,
      (n % ${BUSIEST_CLUSTERS} + 1) * 101 % 347 - 172.85 + n * 104729 % 49993 / 100000)`,
  };
}
