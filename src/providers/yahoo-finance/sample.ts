import { DAY_MS } from "../../base/time.js";
import { priceAt } from "../../sandbox/prices.js";
import { isUnknownId, json, noise, type Sample } from "../../sandbox/sample.js";
import { BAR_MS, latestOf, sessionsOf } from "../../sandbox/stocks.js";

const DAYS_IN = new Map(Object.entries({ "1mo": 31, "1y": 365 }));
const CURRENCIES: readonly [RegExp, string][] = [
  [/\.L$/, "GBp"],
  [/^\^FTSE$/, "GBP"],
  [/^Z[WC]=F$/, "USX"],
  [/^(TTF=F|\^GDAXI|\^FCHI|\^IBEX|\^AEX)$|\.(DE|PA|MI)$/, "EUR"],
  [/^(JPY=X|\^N225)$|\.T$/, "JPY"],
  [/^\^(GSPC|DJI|IXIC|VIX)$|^[^.^]+$/, "USD"],
];

export const sample: Sample = {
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
