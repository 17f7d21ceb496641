// How long the same changes take to match against 100 sites and against 10,000, on disk, commits included.
// The further sites lie among the events but are small, so that both watchlists raise about the same alerts.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create } from "@bufbuild/protobuf";
import { SiteSchema, WatchlistSchema } from "../gen/worldmon/alerts/v1/watchlist_pb.js";
import { Event_Kind, Event_Status, EventSchema } from "../gen/worldmon/events/v1/event_pb.js";
import { createApp } from "../src/app.js";
import { eventBounds } from "../src/datasets/area.js";
import type { Deps } from "../src/request/domain.js";
import { needHistory } from "../src/request/history.js";
import { Matcher } from "../src/services/alerts/matching.js";
import { checkSites } from "../src/services/alerts/sites.js";
import { interleave, judge, ratios, spread } from "./support/figures.js";

const ROUNDS = 7;
const EVENTS_A_ROUND = 5000;

/** Evenly spread over 60 by 120 degrees, and the same for the same seed. */
function pointOf(seed: number): { lat: number; lon: number } {
  return { lat: ((seed * 0.754_877_666) % 1) * 60, lon: ((seed * 0.569_840_291) % 1) * 120 };
}

async function contender(siteCount: number) {
  const dataDir = mkdtempSync(join(tmpdir(), "worldmon-alerts-"));
  const environment = { WORLDMON_UPSTREAM_URL: "http://127.0.0.1:1", WORLDMON_INGEST: "off" };
  const app = await createApp({ environment, sandbox: false, dataDir });
  const { events, alerts } = needHistory(app.store);
  const { sites, hash } = await checkSites(
    Array.from({ length: siteCount }, (_, at) => create(SiteSchema, { ...pointOf(at), radiusKm: at < 100 ? 150 : 2 })),
  );
  const watchlist = create(WatchlistSchema, { id: "wl_bench", version: 1, siteCount });
  const channels = [{ id: "ch_bench", type: "webhook", address: "http://127.0.0.1:1", digest: false } as const];
  await alerts.write((writer) =>
    writer.save({ owner: "local", watchlist, channels, afterSequence: 0, vertices: 0, sitesHash: hash }, sites),
  );
  const deps: Deps = { ...app, domains: [], onClose: () => undefined };
  const matcher = new Matcher(deps);
  let made = 0;
  return {
    async round(): Promise<number> {
      const startedAt = BigInt(Math.floor(app.clock.now()));
      const writes = Array.from({ length: EVENTS_A_ROUND }, () => {
        const { lat: latitude, lon: longitude } = pointOf(++made * Math.SQRT2);
        const life = { status: Event_Status.ENDED, startedAt, endedAt: startedAt };
        const location = { latitude, longitude };
        const event = create(EventSchema, { id: `e${made}`, kind: Event_Kind.EARTHQUAKE, location, ...life });
        return { event, previousRevision: 0, source: "bench", bounds: eventBounds(event) };
      });
      await events.commit({ events: writes, covered: [] });
      const from = performance.now();
      await matcher.run();
      return performance.now() - from;
    },
    async finish(times: readonly number[]): Promise<void> {
      const [last] = await alerts.alertsOf("local", { limit: 1 });
      if (!last) throw new Error("Nothing matched.");
      console.log(
        `${siteCount} sites: ${spread(times)} ms for ${EVENTS_A_ROUND} events; ${last.sequence} alerts in all`,
      );
      await app.close();
      rmSync(dataDir, { recursive: true });
    },
  };
}

const [few, many] = [await contender(100), await contender(10_000)];
const times = await interleave(ROUNDS, { few: few.round, many: many.round });
await few.finish(times.few);
await many.finish(times.many);
judge("10,000 sites against 100", ratios(times.many, times.few), "at most", 2);
