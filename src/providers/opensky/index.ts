import { z } from "zod";
import { round } from "../../base/numbers.js";
import { credential, type Settings } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { latitude, longitude, maybeNumber, maybeText, readRecords } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { address, type Contact, callsign, recentFix, unlocatedNote } from "../../models/aircraft/contact.js";
import { confidenceOf, type MilitarySnapshot, militarySnapshot } from "../../models/aircraft/military.js";
import { type AircraftTable, toAircraftTable } from "../../models/aircraft/traffic.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { UpstreamRequest } from "../../upstream/request.js";
import type { ProviderModule } from "../module.js";

const SIGN_UP = "https://opensky-network.org";
const clientId = credential("OPENSKY_CLIENT_ID", "With its secret, refreshes flights ten times as often.", SIGN_UP);
const clientSecret = credential("OPENSKY_CLIENT_SECRET", "The secret of OPENSKY_CLIENT_ID.", SIGN_UP);

export const opensky = defineProvider({
  id: "opensky",
  name: "The OpenSky Network",
  url: "https://opensky-network.org",
  attribution: "The OpenSky Network, https://opensky-network.org",
  licence: "Research and non-commercial use; commercial use needs an agreement",
  commercialUse: "forbidden",
  settings: [clientId, clientSecret],
  quotas: (settings) => [{ calls: tokenRequest(settings) ? 4000 : 400, perMs: DAY_MS }],
  blocksCloudAddresses: true,
});

const states: Endpoint = {
  id: "states",
  baseUrl: "https://opensky-network.org/api/states/all",
  timeoutMs: 30 * SECOND_MS,
  retry: false,
  retryAfterHeader: "x-rate-limit-retry-after-seconds",
};

const tokens: Endpoint = {
  id: "tokens",
  baseUrl: "https://auth.opensky-network.org/auth/realms/opensky-network/protocol/openid-connect/token",
};

function tokenRequest(settings: Settings): UpstreamRequest | undefined {
  const [id, secret] = [settings.text(clientId), settings.text(clientSecret)];
  if (!id || !secret) return undefined;
  return { endpoint: tokens, form: { grant_type: "client_credentials", client_id: id, client_secret: secret } };
}

const WORLD_CREDITS = 4;
const FEET_PER_METRE = 1 / 0.3048;
const KNOTS_PER_METRE_A_SECOND = 3600 / 1852;
const AIRFRAMES: Readonly<Record<number, Contact["airframe"]>> = { 8: "rotorcraft", 14: "uncrewed" };
const FIRST_GROUND_CATEGORY = 16;

const epochSeconds = z.number().transform((seconds) => Math.round(seconds * SECOND_MS));
const scaled = (factor: number, decimals: number): z.ZodType<number | undefined> =>
  maybeNumber.transform((value) => (value === undefined ? undefined : round(value * factor, decimals)));

const COLUMNS = (
  "icao24 callsign country positionAtMs lastSeenAtMs longitude latitude baroFt onGround speedKt track climb sensors " +
  "satelliteFt squawk spi source category"
).split(" ");

const Envelope = z.object({ time: epochSeconds, states: z.array(z.unknown()).nullable() });
const State = z
  .array(z.unknown())
  .min(17)
  .transform((cells) => Object.fromEntries(COLUMNS.map((name, index) => [name, cells[index]])) as unknown)
  .pipe(
    z.object({
      icao24: address,
      callsign,
      positionAtMs: epochSeconds.nullable(),
      lastSeenAtMs: epochSeconds,
      longitude: longitude.nullable(),
      latitude: latitude.nullable(),
      baroFt: scaled(FEET_PER_METRE, 0),
      onGround: z.boolean(),
      speedKt: scaled(KNOTS_PER_METRE_A_SECOND, 1),
      track: maybeNumber,
      climb: scaled(60 * FEET_PER_METRE, 0),
      satelliteFt: scaled(FEET_PER_METRE, 0),
      squawk: maybeText,
      category: maybeNumber,
    }),
  );

function toContact({ category = 0, ...state }: z.infer<typeof State>, takenAtMs: number): Contact | undefined {
  if (category >= FIRST_GROUND_CATEGORY) return undefined;
  return {
    icao24: state.icao24,
    callsign: state.callsign,
    squawk: state.squawk,
    fix: recentFix(reportedPoint(state.latitude, state.longitude), state.positionAtMs ?? undefined, takenAtMs),
    lastSeenAtMs: state.lastSeenAtMs,
    onGround: state.onGround,
    altitudeFt: state.onGround ? undefined : (state.baroFt ?? state.satelliteFt),
    headingDegrees: state.track,
    speedKt: state.speedKt,
    climbFtPerMinute: state.climb,
    airframe: AIRFRAMES[category],
  };
}

/** One call serves civil traffic and the military fallback, so that neither can use up the other's credits. */
export const openskyStates = defineFeed<null, MilitarySnapshot & { traffic: AircraftTable }>({
  id: "opensky/states",
  provider: opensky,
  keepForMs: 6 * HOUR_MS,
  retryAfterMs: MINUTE_MS,
  // Refreshing at 90 % of this interval uses 380 of 400 daily credits, or 3,840 of an account's 4,000.
  freshForMs: (_key, _fetchedAtMs, settings) => (tokenRequest(settings) ? 100 * SECOND_MS : 17 * MINUTE_MS),
  maxContentAgeMs: () => HOUR_MS,
  plausible: { read: [2000, 40_000] },
  probe: () => null,
  outageIfEmpty: { items: "aircraft in the whole world" },
  async load(_key, io) {
    const request = {
      endpoint: states,
      query: { extended: 1 },
      cost: WORLD_CREDITS,
      bearer: tokenRequest(io.settings),
    };
    const { time, states: rows } = await io.json(request, Envelope);
    const military: Contact[] = [];
    const contacts = await readRecords(rows ?? [], State, (state) => {
      const contact = toContact(state, time);
      if (contact && confidenceOf(contact)) military.push(contact);
      return contact;
    });
    const traffic = await toAircraftTable(contacts.value, time);
    const value = { ...militarySnapshot(military, time, io.previous), traffic };
    return { ...contacts, value, dataAtMs: time, note: unlocatedNote(contacts.value) };
  },
});

export default {
  provider: opensky,
  feeds: [openskyStates],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
