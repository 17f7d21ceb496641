// Invented earthquakes, clustered as real events are: a few places have most of them, and most places have none.
import { create } from "@bufbuild/protobuf";
import { Event_Confidence, Event_Kind, Event_Status, EventSchema } from "../../gen/worldmon/events/v1/event_pb.js";
import { systemClock } from "../../src/base/clock.js";
import { DAY_MS } from "../../src/base/time.js";
import type { EventWrite } from "../../src/store/history.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";

export interface Quake {
  id: string;
  title: string;
  latitude: number;
  longitude: number;
  magnitude: number;
  atMs: number;
}

export const YEAR_MS = 365 * DAY_MS;
const CLUSTERS = 300;
const BATCH = 100_000;

/** Park and Miller's generator. */
function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Cluster n has 1/n as many events as cluster 1. The load tools repeat this arithmetic. */
export function centreOf(n: number): { latitude: number; longitude: number } {
  return { latitude: ((n * 37) % 113) - 52.3, longitude: ((n * 101) % 347) - 172.6 };
}

/** A year of them, oldest first. */
export function* clusteredQuakes(count: number, endMs: number): Generator<Quake> {
  const random = seeded(7);
  const scatter = (): number => 0.6 * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  for (let index = 0; index < count; index++) {
    const centre = centreOf(Math.floor(CLUSTERS ** random()));
    const magnitude = Math.round(10 * (2 - Math.log10(random()))) / 10;
    yield {
      id: `usgs:us${index.toString(36).padStart(8, "0")}`,
      title: `M ${magnitude}, ${index % 90} km north of an invented town`,
      latitude: Number((centre.latitude + scatter()).toFixed(4)),
      longitude: Number((centre.longitude + scatter()).toFixed(4)),
      magnitude,
      atMs: endMs - YEAR_MS + Math.floor((index / count) * YEAR_MS),
    };
  }
}

export function writeOf({ id, title, latitude, longitude, magnitude, atMs }: Quake): EventWrite {
  const event = create(EventSchema, {
    id,
    title,
    kind: Event_Kind.EARTHQUAKE,
    severity: Math.min(4, Math.max(1, Math.floor(magnitude) - 3)),
    confidence: Event_Confidence.HIGH,
    status: Event_Status.ENDED,
    startedAt: BigInt(atMs),
    endedAt: BigInt(atMs),
    location: { latitude, longitude },
    provider: "usgs",
  });
  const bounds = [{ south: latitude, north: latitude, west: longitude, east: longitude }];
  // Under a real source, its next read would retract those that it does not list.
  return { event, previousRevision: 0, source: "invented-earthquakes", bounds };
}

/** Records them as ingestion would, in a new data directory. */
export async function seedHistory(directory: string, quakes: Iterable<Quake>): Promise<void> {
  const store = openSqliteStore({ directory, clock: systemClock });
  const events: EventWrite[] = [];
  const commit = async (): Promise<void> => {
    await store.history?.events.commit({ events: events.splice(0), covered: [] });
    await new Promise(setImmediate);
  };
  for (const quake of quakes) if (events.push(writeOf(quake)) === BATCH) await commit();
  await commit();
  await store.close();
}
