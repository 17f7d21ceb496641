import type { Clock } from "../base/clock.js";
import { DAY_MS, isoSecond, MINUTE_MS } from "../base/time.js";
import { type Level, learnFrom, nothingLearned, SAMPLES_NEEDED } from "../models/ais/baseline.js";
import { takeCensus } from "../models/ais/census.js";
import type { Sighting } from "../models/ais/vessel-table.js";
import { writeUsual } from "../services/maritime/bulletins.js";
import type { Store } from "../store/store.js";
import type { OpenSocket } from "../upstream/socket.js";
import { json, noise, type Sample } from "./sample.js";

type Waters = readonly [latitude: number, longitude: number, vessels: number];

const BALTIC: readonly Waters[] = [
  [59.8, 24.6, 40],
  [59.7, 20.4, 20],
  [60.1, 27.4, 15],
  [63.5, 20.7, 8],
];
const WORLD: readonly Waters[] = [
  ...BALTIC,
  [51.2, 1.7, 70],
  [52.3, 3.6, 90],
  [35.95, -5.5, 45],
  [37.4, 11.4, 20],
  [41.35, 29.2, 30],
  [29.7, 32.55, 25],
  [12.65, 43.35, 15],
  [26.4, 56.6, 50],
  [5.7, 80.5, 20],
  [1.2, 103.5, 110],
  [24.4, 119.5, 40],
  [31.2, 122.6, 95],
  [34.6, 139.4, 35],
  [-34.2, 151.6, 10],
  [-35.2, 19.6, 15],
  [-24.4, -46.3, 15],
  [8.7, -79.5, 30],
  [28.8, -94.5, 40],
  [40.3, -73.5, 25],
  [33.5, -118.4, 25],
];
const QUEUE_AT_SUEZ: readonly Waters[] = [[29.7, 32.55, 26]];
const SILENT_AT_HORMUZ: readonly Waters[] = [[26.4, 56.6, 14]];

function fleet(waters: readonly Waters[], firstMmsi: number, heardAtMs: number): Sighting[] {
  let mmsi = firstMmsi;
  return waters.flatMap(([latitude, longitude, vessels]) =>
    Array.from({ length: vessels }, () => ({
      mmsi: ++mmsi,
      latitude: latitude + (noise("north", mmsi) - 0.5) * 0.3,
      longitude: longitude + (noise("east", mmsi) - 0.5) * 0.4,
      heardAtMs,
      isUnderWay: true,
    })),
  );
}

export const digitraffic: Sample = {
  hosts: ["meri.digitraffic.fi"],
  answer: ({ nowMs }) =>
    json({
      type: "FeatureCollection",
      features: fleet(BALTIC, 200_000_000, nowMs - MINUTE_MS).map(({ mmsi, latitude, longitude, heardAtMs }) => ({
        mmsi,
        geometry: { type: "Point", coordinates: [longitude, latitude] },
        properties: { sog: 11.5, timestampExternal: heardAtMs },
      })),
    }),
};

/** A sighting as AISStream sends it. */
export function positionFrame({ mmsi, latitude, longitude, heardAtMs, isUnderWay }: Sighting): string {
  return JSON.stringify({
    Message: {
      PositionReport: {
        Latitude: latitude,
        Longitude: longitude,
        Sog: isUnderWay ? 11.5 : 0,
        UserID: mmsi,
        Valid: true,
      },
    },
    MessageType: "PositionReport",
    MetaData: {
      MMSI: mmsi,
      ShipName: "SAMPLE",
      time_utc: isoSecond(heardAtMs).replace("T", " ").replace("Z", " +0000 UTC"),
    },
  });
}

/** A baseline takes a day to learn, so the sandbox brings one, of its fleet on a quiet day. */
async function teachUsual(store: Store, nowMs: number): Promise<void> {
  const census = await takeCensus(fleet(WORLD, 200_000_000, nowMs), nowMs, DAY_MS);
  const { total, present, dark, chokepoints } = learnFrom(nothingLearned(), census);
  const seasoned = ([, mean, variance]: Level): Level => [SAMPLES_NEEDED * 7, mean, variance];
  const all = <Place>(levels: Map<Place, Level>): Map<Place, Level> =>
    new Map([...levels].map(([place, level]) => [place, seasoned(level)]));
  await writeUsual(store, {
    learnedAtMs: nowMs,
    total: seasoned(total),
    present: all(present),
    dark: all(dark),
    chokepoints: all(chokepoints),
  });
}

/** Stands where AISStream's socket would. It replays a day of listening, and then the whole fleet each minute. */
export function sampleStream(clock: Clock, store: Store): OpenSocket {
  return async ({ onMessage }) => {
    const send = (sightings: Sighting[]): void => {
      for (const sighting of sightings) onMessage(positionFrame(sighting), sighting.heardAtMs);
    };
    const sendFleet = (sinceMs: number): number => {
      const nowMs = clock.now();
      // One vessel, heard all along, shows that the stream had no break.
      for (let atMs = sinceMs; atMs < nowMs; atMs += 2 * MINUTE_MS) send(fleet([[52.3, 3.6, 1]], 230_000_000, atMs));
      send(fleet(SILENT_AT_HORMUZ, 210_000_000, nowMs - 45 * MINUTE_MS));
      send([...fleet(WORLD, 200_000_000, nowMs), ...fleet(QUEUE_AT_SUEZ, 220_000_000, nowMs)]);
      return nowMs;
    };
    await teachUsual(store, clock.now());
    let sentAtMs = sendFleet(clock.now() - DAY_MS);
    const ticker = setInterval(() => {
      sentAtMs = sendFleet(sentAtMs);
    }, MINUTE_MS).unref();
    return { close: () => clearInterval(ticker) };
  };
}
