import { z } from "zod";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { latitude, longitude, maybeNumber, maybeText, type Records, readRecords } from "../../feeds/records.js";
import { type Point, reportedPoint } from "../../geo/geometry.js";
import { address, type Contact, callsign, recentFix, unlocatedNote } from "../../models/aircraft/contact.js";
import { type MilitarySnapshot, militarySnapshot } from "../../models/aircraft/military.js";
import { type AircraftTable, toAircraftTable } from "../../models/aircraft/traffic.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const apiKey = credential(
  "ADSB_LOL_API_KEY",
  "Doubles adsb.lol's quota, so that military flights are refreshed twice as often.",
  "https://api.adsb.lol",
);

export const adsbLol = defineProvider({
  id: "adsb-lol",
  name: "adsb.lol",
  url: "https://adsb.lol",
  attribution: "adsb.lol",
  licence: "ODbL 1.0",
  commercialUse: "allowed",
  settings: [apiKey],
  quotas: (settings) => [{ calls: settings.text(apiKey) ? 1000 : 500, perMs: DAY_MS }],
});

// Parallel calls get 429 where sequential ones pass.
const live: Endpoint = { id: "live", baseUrl: "https://api.adsb.lol/v2", concurrency: 1, maxQueue: 8, retry: false };

/** The widest circle that the provider serves: 250 nautical miles. */
export const CIRCLE_RADIUS_KM = 463;
const MILITARY_FLAG = 1;
const INTERESTING_FLAG = 2;
const AIRFRAMES: Readonly<Record<string, Contact["airframe"]>> = { A7: "rotorcraft", B6: "uncrewed" };

const Envelope = z.object({ ac: z.array(z.unknown()), now: z.number().min(1e11).transform(Math.round) });
const Located = z.object({ lat: latitude.optional(), lon: longitude.optional(), seen_pos: maybeNumber });
const Aircraft = Located.extend({
  hex: address,
  flight: callsign,
  r: maybeText,
  t: maybeText,
  type: maybeText,
  category: maybeText,
  dbFlags: z.int().default(0),
  alt_baro: z.union([z.literal("ground"), maybeNumber]).optional(),
  alt_geom: maybeNumber,
  gs: maybeNumber,
  track: maybeNumber,
  true_heading: maybeNumber,
  calc_track: maybeNumber,
  baro_rate: maybeNumber,
  geom_rate: maybeNumber,
  squawk: maybeText,
  emergency: maybeText,
  seen: z.number(),
  lastPosition: Located.optional(),
});

function toContact(row: z.infer<typeof Aircraft>, nowMs: number): Contact | undefined {
  // Ground vehicles, masts and test transmitters are listed among the aircraft.
  if (row.category.startsWith("C") || row.t === "TWR" || row.t === "GND" || row.type === "adsb_icao_nt")
    return undefined;
  const secondsAgo = (seconds: number): number => Math.round(nowMs - seconds * SECOND_MS);
  // `rr_lat` and `rr_lon` are not read: they locate the receiver.
  const { lat, lon, seen_pos } = row.lat === undefined ? (row.lastPosition ?? row) : row;
  return {
    icao24: row.hex,
    callsign: row.flight,
    squawk: row.squawk,
    fix: recentFix(reportedPoint(lat, lon), secondsAgo(seen_pos ?? row.seen), nowMs),
    lastSeenAtMs: secondsAgo(row.seen),
    onGround: row.alt_baro === "ground",
    altitudeFt: row.alt_baro === "ground" ? undefined : (row.alt_baro ?? row.alt_geom),
    headingDegrees: row.track ?? row.true_heading ?? row.calc_track,
    speedKt: row.gs,
    climbFtPerMinute: row.baro_rate ?? row.geom_rate,
    airframe: AIRFRAMES[row.category],
    emergency: row.emergency === "none" ? "" : row.emergency,
    listing: {
      registration: row.r,
      designator: row.t,
      military: (row.dbFlags & MILITARY_FLAG) !== 0,
      interesting: (row.dbFlags & INTERESTING_FLAG) !== 0,
    },
  };
}

async function fetchContacts(path: string, io: FeedIo): Promise<Records<Contact> & { dataAtMs: number }> {
  const headers = { "x-api-key": io.settings.text(apiKey) };
  const { ac, now } = await io.json({ endpoint: live, path, headers }, Envelope);
  return { ...(await readRecords(ac, Aircraft, (row) => toContact(row, now))), dataAtMs: now };
}

export const adsbLolMilitary = defineFeed<null, MilitarySnapshot>({
  id: "adsb-lol/military",
  provider: adsbLol,
  quotaShare: 0.8,
  keepForMs: 6 * HOUR_MS,
  retryAfterMs: MINUTE_MS,
  // Refreshing at 90 % of this interval uses 384 of its 400 daily calls.
  freshForMs: (_key, _fetchedAtMs, settings) => (settings.text(apiKey) ? 125 : 250) * SECOND_MS,
  maxContentAgeMs: () => HOUR_MS,
  plausible: { read: [20, 2000] },
  probe: () => null,
  outageIfEmpty: { items: "aircraft in the whole world" },
  async load(_key, io) {
    const contacts = await fetchContacts("/mil", io);
    const value = militarySnapshot(contacts.value, contacts.dataAtMs, io.previous);
    return { ...contacts, value, note: unlocatedNote(contacts.value) };
  },
});

/** All traffic around a point, rounded to whole degrees. */
export const adsbLolCircle = defineFeed<Point, AircraftTable>({
  id: "adsb-lol/circle",
  provider: adsbLol,
  lookup: true,
  quotaShare: 0.2,
  keepForMs: HOUR_MS,
  retryAfterMs: MINUTE_MS,
  // One view that is polled all day takes 96 of its 100 daily calls.
  freshForMs: (_key, _fetchedAtMs, settings) => (settings.text(apiKey) ? 7.5 : 15) * MINUTE_MS,
  maxContentAgeMs: () => HOUR_MS,
  plausible: { read: [10, 5000] },
  probe: () => ({ latitude: 51, longitude: 0 }),
  async load(centre, io) {
    const contacts = await fetchContacts(`/point/${centre.latitude}/${centre.longitude}/250`, io);
    const value = await toAircraftTable(contacts.value, contacts.dataAtMs);
    return { ...contacts, value, note: unlocatedNote(contacts.value) };
  },
});

export default {
  provider: adsbLol,
  feeds: [adsbLolCircle, adsbLolMilitary],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
