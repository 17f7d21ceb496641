// Most alerts name zones and give no shape. A zone's shape costs one call, so each is learned once and archived.
import { z } from "zod";
import { DAY_MS, SECOND_MS } from "../../base/time.js";
import type { ArchivedState } from "../../feeds/archived-state.js";
import type { FeedIo } from "../../feeds/feed.js";
import { Failure } from "../../upstream/failure.js";
import type { Endpoint } from "../../upstream/provider.js";
import { outerRings, outlineOf, type Ring } from "./outlines.js";

export const GEOJSON = { accept: "application/geo+json" };

const CALLS_AT_ONCE = 4;
const MAX_CALLS_PER_LOAD = 100;
/** Alerts wait for their zones, so no call starts after this. */
const START_WITHIN_MS = 4 * SECOND_MS;
const KEEP_MS = 60 * DAY_MS;
const KEEP_SHAPELESS_MS = DAY_MS;
const NOT_FOUND = 404;

const zones: Endpoint = {
  id: "zones",
  baseUrl: "https://api.weather.gov/zones/",
  timeoutMs: 4 * SECOND_MS,
  minIntervalMs: 50,
  retry: false,
};

/** The rings stay JSON text, as a load needs few of the thousands. */
const Learned = z.record(z.string(), z.object({ rings: z.string(), untilMs: z.number() }));
type Learned = z.infer<typeof Learned>;

const learnedZones: ArchivedState<Learned> = { key: "nws-alerts/zones/1", codec: Learned, initial: {} };

const Zone = z.object({ geometry: outerRings.nullable() });

async function fetchZone(path: string, io: FeedIo): Promise<Learned[string]> {
  const rings = await io.fetch({ endpoint: zones, path, headers: GEOJSON, accept: [NOT_FOUND] }, async (reply) =>
    reply.status === NOT_FOUND ? [] : outlineOf((await reply.json(Zone)).geometry ?? []),
  );
  return { rings: JSON.stringify(rings), untilMs: io.nowMs + (rings.length > 0 ? KEEP_MS : KEEP_SHAPELESS_MS) };
}

async function fetchZones(paths: readonly string[], io: FeedIo): Promise<Learned> {
  const fetched: Learned = {};
  const queue = paths.slice(0, MAX_CALLS_PER_LOAD).values();
  const deadline = AbortSignal.timeout(START_WITHIN_MS);
  async function work(): Promise<void> {
    for (const path of queue) {
      if (deadline.aborted) return;
      try {
        fetched[path] = await fetchZone(path, io);
      } catch (error) {
        // The alert keeps its coarse shape, and the next load asks again.
        if (!(error instanceof Failure)) throw error;
      }
    }
  }
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
  return fetched;
}

/** The outlines that are known or can be had in a few seconds, by path, such as `county/FLC099`. Put urgent ones first. */
export async function zoneOutlines(paths: readonly string[], io: FeedIo): Promise<Map<string, Ring[]>> {
  const known = await io.updateState(learnedZones, (state) => state);
  const unknown = paths.filter((path) => !known[path]);
  const old = paths.filter((path) => (known[path]?.untilMs ?? Number.POSITIVE_INFINITY) <= io.nowMs);
  const fetched = await fetchZones([...unknown, ...old], io);
  if (Object.keys(fetched).length > 0) await io.updateState(learnedZones, (state) => ({ ...state, ...fetched }));
  return new Map(paths.map((path) => [path, JSON.parse((fetched[path] ?? known[path])?.rings ?? "[]") as Ring[]]));
}
