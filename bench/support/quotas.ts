// The limits that providers publish, or that their users report. They are written out here, apart from the server's own
// declarations, so that a wrong declaration cannot pass. A month's limit counts as a 31st of it each day.
import { DAY_MS, HOUR_MS, MINUTE_MS, parseUtc } from "../../src/base/time.js";
import type { GatewayCall } from "../gateway/main.js";

export interface Limit {
  provider: string;
  address: RegExp;
  most: number;
  perMs: number;
  /** What a call counts for, where that is not 1. */
  weight?(url: URL): number;
}

/** Open-Meteo counts each place, and more for many days or variables. */
function openMeteoWeight({ searchParams: query }: URL): number {
  const count = (name: string): number => query.get(name)?.split(",").length ?? 0;
  const timeOf = (name: string): number => parseUtc(query.get(name) ?? "") ?? 0;
  const days = (timeOf("end_date") - timeOf("start_date")) / DAY_MS + 1;
  return count("latitude") * Math.max(1, (Math.max(1, days / 14) * count("daily")) / 10);
}

/** A limit by the second or by ten seconds is kept by pacing, in real time, so it counts here by the minute. */
export function limitsFor(hasKeys: boolean): Limit[] {
  const limit = (provider: string, address: RegExp, most: number, perMs: number, weight?: Limit["weight"]): Limit => ({
    provider,
    address,
    most,
    perMs,
    weight,
  });
  const freeWeather = /\/\/archive-api\.open-meteo/;
  return [
    limit("abuseipdb", /abuseipdb/, 5, DAY_MS),
    limit("adsb-lol", /adsb\.lol/, hasKeys ? 1000 : 500, DAY_MS),
    limit("adsbdb", /adsbdb/, 512, MINUTE_MS),
    limit("alternative-me", /alternative\.me/, 60, MINUTE_MS),
    limit("arxiv", /arxiv/, 20, MINUTE_MS),
    limit("aviationweather", /aviationweather/, 100, MINUTE_MS),
    limit("cloudflare-radar", /api\.cloudflare/, 1200, 5 * MINUTE_MS),
    limit("coingecko", /coingecko/, hasKeys ? 100 : 5, MINUTE_MS),
    ...(hasKeys ? [limit("coingecko demo", /\/\/api\.coingecko/, 322, DAY_MS)] : []),
    limit("coinpaprika", /coinpaprika/, 645, DAY_MS),
    limit("digitraffic", /digitraffic/, 60, MINUTE_MS),
    limit("eia", /api\.eia/, 9000, HOUR_MS),
    limit("finnhub", /finnhub/, 60, MINUTE_MS),
    limit("fred", /stlouisfed/, 120, MINUTE_MS),
    limit("gdelt search", /api\.gdeltproject/, 12, MINUTE_MS),
    limit("github", /api\.github/, hasKeys ? 30 : 10, MINUTE_MS),
    limit("groq", /groq\.com\/openai/, 1000, DAY_MS),
    limit("hdx-hapi", /hapi\.humdata/, 60, MINUTE_MS),
    limit("hexdb", /hexdb/, 1000, 5 * MINUTE_MS),
    limit("liveuamap", /a\.liveuamap/, 200, DAY_MS),
    limit("nasa-firms", /firms.*\/api\//, 5000, 10 * MINUTE_MS),
    limit("open-meteo", freeWeather, 600, MINUTE_MS, openMeteoWeight),
    limit("open-meteo", freeWeather, 5000, HOUR_MS, openMeteoWeight),
    limit("open-meteo", freeWeather, 10_000, DAY_MS, openMeteoWeight),
    limit("openrouter", /openrouter/, 50, DAY_MS),
    limit("opensky", /opensky.*states/, hasKeys ? 4000 : 400, DAY_MS, () => 4),
    limit("otx", /alienvault/, 10_000, HOUR_MS),
    limit("polymarket", /polymarket/, 300, MINUTE_MS),
    limit("ucdp", /ucdpapi/, 5000, DAY_MS),
    limit("urlhaus", /urlhaus/, 1, 5 * MINUTE_MS),
    limit("wto", /api\.wto/, 10_000, HOUR_MS),
  ];
}

/** The most that was used in any window of the limit's length, wherever that window starts. */
export function mostUsed({ address, perMs, weight }: Limit, calls: readonly GatewayCall[]): number {
  const own = calls.filter(({ url }) => address.test(url));
  const weights = own.map(({ url }) => weight?.(new URL(url)) ?? 1);
  let [most, used, oldest] = [0, 0, 0];
  for (const [index, { atMs }] of own.entries()) {
    used += weights[index] as number;
    while ((own[oldest] as GatewayCall).atMs <= atMs - perMs) used -= weights[oldest++] as number;
    most = Math.max(most, used);
  }
  return most;
}
