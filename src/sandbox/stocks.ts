import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "../base/time.js";
import { priceAt } from "./prices.js";
import { isUnknownId, json, noise, type Sample } from "./sample.js";

const BAR_MS = 5 * MINUTE_MS;
const OPENS_MS = 13.5 * HOUR_MS;
const CLOSES_MS = 20 * HOUR_MS;
const DAYS_IN = new Map(Object.entries({ "1mo": 31, "1y": 365 }));
const CURRENCIES: readonly [RegExp, string][] = [
  [/\.L$/, "GBp"],
  [/^\^FTSE$/, "GBP"],
  [/^Z[WC]=F$/, "USX"],
  [/^(TTF=F|\^GDAXI|\^FCHI|\^IBEX|\^AEX)$|\.(DE|PA|MI)$/, "EUR"],
  [/^(JPY=X|\^N225)$|\.T$/, "JPY"],
  [/^\^(GSPC|DJI|IXIC|VIX)$|^[^.^]+$/, "USD"],
];

/** The sessions that began in the last so many days, oldest first. The last one may still be running. */
function sessionsOf(symbol: string, nowMs: number, days: number): { openMs: number; lastMs: number }[] {
  const nonstop = symbol.endsWith("-USD");
  const [opensMs, closesMs] = nonstop ? [0, DAY_MS - BAR_MS] : [OPENS_MS, CLOSES_MS];
  return Array.from({ length: days }, (_, index) => floorTo(nowMs, DAY_MS) - (days - 1 - index) * DAY_MS)
    .filter((dayMs) => dayMs + opensMs <= nowMs && (nonstop || new Date(dayMs).getUTCDay() % 6 !== 0))
    .map((dayMs) => ({ openMs: dayMs + opensMs, lastMs: Math.min(dayMs + closesMs, floorTo(nowMs, BAR_MS)) }));
}

function latestOf(
  symbol: string,
  nowMs: number,
): { openMs: number; lastMs: number; price: number; previousClose: number } {
  const [previous, latest] = sessionsOf(symbol, nowMs, 7).slice(-2);
  const { openMs = nowMs, lastMs = nowMs } = latest ?? {};
  return { openMs, lastMs, price: priceAt(symbol, lastMs), previousClose: priceAt(symbol, previous?.lastMs ?? nowMs) };
}

export const yahooFinance: Sample = {
  hosts: ["query1.finance.yahoo.com"],
  answer({ url, nowMs }) {
    const symbol = decodeURIComponent(url.pathname.split("/").at(-1) ?? "");
    if (isUnknownId(symbol))
      return json({ chart: { result: null, error: { code: "Not Found", description: "No data found" } } }, 404);
    const { range = "1d", interval } = Object.fromEntries(url.searchParams);
    const { openMs, lastMs, price, previousClose } = latestOf(symbol, nowMs);
    const isDaily = interval === "1d";
    const bars = isDaily
      ? sessionsOf(symbol, nowMs, DAYS_IN.get(range) ?? 7)
      : Array.from({ length: (lastMs - openMs) / BAR_MS + 1 }, (_, index) => openMs + index * BAR_MS).map((ms) => ({
          openMs: ms,
          lastMs: ms,
        }));
    const typicalVolume = symbol.endsWith("-USD") ? 4e10 : 2e5 + 3e7 * noise(symbol, "volume") ** 2;
    const meta = {
      symbol,
      currency: CURRENCIES.find(([pattern]) => pattern.test(symbol))?.[1] ?? null,
      longName: `Sample listing ${symbol}`,
      regularMarketPrice: price,
      regularMarketTime: lastMs / 1000,
      gmtoffset: 0,
      chartPreviousClose: isDaily ? priceAt(symbol, (bars[0]?.lastMs ?? nowMs) - DAY_MS) : previousClose,
      previousClose: isDaily ? undefined : previousClose,
      dataGranularity: interval,
      range,
    };
    const quote = {
      close: bars.map((bar) => Math.fround(priceAt(symbol, bar.lastMs))),
      volume: bars.map((bar) =>
        Math.round((typicalVolume * (0.6 + 0.8 * noise(symbol, bar.openMs))) / (isDaily ? 1 : 78)),
      ),
    };
    const result = { meta, timestamp: bars.map((bar) => bar.openMs / 1000), indicators: { quote: [quote] } };
    return json({ chart: { result: [result], error: null } });
  },
};

export const finnhub: Sample = {
  hosts: ["finnhub.io"],
  answer({ url, nowMs }) {
    const symbol = (url.searchParams.get("symbol") ?? "").replace(".", "-");
    if (isUnknownId(symbol)) return json({ c: 0, d: null, dp: null, pc: 0, t: 0 });
    const { price, previousClose, lastMs } = latestOf(symbol, nowMs);
    return json({
      c: price,
      dp: Number(((price / previousClose - 1) * 100).toFixed(4)),
      pc: previousClose,
      t: lastMs / 1000,
    });
  },
};
