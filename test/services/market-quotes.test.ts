import { describe, expect, test } from "vitest";
import { yahooDaily } from "../../src/providers/yahoo-finance/index.js";
import { json } from "../../src/sandbox/sample.js";
import { DAY, HOUR, NOW, sourceOf, startApi } from "../support/api.js";
import { dailyChart, times } from "../support/charts.js";

const LIST = "market/list-market-quotes";
const INDEX = "market/get-country-stock-index";
const keyed = { env: { FINNHUB_API_KEY: "my-finnhub-key" } };
const symbolsOf = ({ quotes }) => quotes.map(({ symbol }) => symbol);
const tooMany = { status: 429, body: "Too Many Requests" };

describe("quotes", () => {
  test.each(["symbols=MSFT&symbols=AAPL", "symbols=MSFT,AAPL", "symbols=msft, aapl,MSFT"])(
    "%s gives two, in that order",
    async (query) => {
      const { ok } = await startApi();
      expect(symbolsOf(await ok(LIST, query))).toEqual(["MSFT", "AAPL"]);
    },
  );

  test("are kept per symbol", async () => {
    const { ok, upstream } = await startApi();
    await ok(LIST, { symbols: ["AAPL", "IBM"] });
    await ok(LIST, { symbols: ["IBM", "BRK.B", "AAPL"] });
    expect(upstream.requests.map(({ url }) => url.pathname.split("/").at(-1)).sort()).toEqual(["AAPL", "BRK-B", "IBM"]);
  });

  test.each([
    ["yesterday's close, not the chart's first", [50_000, ...times(180, 60_000), 64_000, 64_640], 1],
    ["Friday's close on a Monday", [90, 100, undefined, undefined, 98], -2],
    ["nothing when yesterday's bar is empty", [90, 100, null, 98], undefined],
    ["nothing on a first day", [98], undefined],
  ])("change is against %s", async (_, closes, change) => {
    const { ok, upstream } = await startApi();
    upstream.answer("yahoo", dailyChart(closes));
    const [quote] = (await ok(LIST, { symbols: "BTC-USD" })).quotes;
    expect([quote.price, quote.change, quote.quoted_at]).toEqual([closes.at(-1), change, NOW]);
  });

  test("yesterday is the exchange's, not UTC's", async () => {
    // Sydney opens at 23:00 UTC, so today's bar has yesterday's UTC date.
    const reply = JSON.parse(dailyChart([100, 200, 202], { at: Date.UTC(2026, 9, 14, 3), gmtoffset: 11 * 3600 }).body);
    reply.chart.result[0].timestamp = [11, 12, 13].map((day) => Date.UTC(2026, 9, day, 23) / 1000);
    const { ok, upstream } = await startApi();
    upstream.answer("yahoo", json(reply));
    expect((await ok(LIST, { symbols: "BHP.AX" })).quotes[0].change).toBe(1);
  });

  test("unknown symbols are named, and trip no breaker", async () => {
    const { ok } = await startApi();
    const unknown = [1, 2, 3, 4, 5, 6, 7].map((number) => `NOPE${number}`);
    const none = await ok(LIST, { symbols: unknown });
    expect(none.quotes).toEqual([]);
    expect(sourceOf(none, "yahoo-finance")).toMatchObject({
      state: "FRESH",
      note: `No quote is known for ${unknown.join(", ")}.`,
    });
    expect(symbolsOf(await ok(LIST, { symbols: ["NOPE1", "AAPL"] }))).toEqual(["AAPL"]);
  });

  test("a 404 that is not Yahoo's own is an outage, not an unknown symbol", async () => {
    const { call, upstream } = await startApi();
    upstream.fail("yahoo", 404);
    expect((await call(LIST, { symbols: "AAPL" })).status).toBe(503);
  });

  test("a symbol that fails is named, and the others are served", async () => {
    const { ok, upstream } = await startApi();
    upstream.fail("/MSFT");
    const reply = await ok(LIST, { symbols: ["MSFT", "AAPL"] });
    expect(symbolsOf(reply)).toEqual(["AAPL"]);
    expect(sourceOf(reply, "yahoo-finance")).toMatchObject({
      state: "PARTIAL",
      note: expect.stringMatching(/^MSFT: answered 500/),
    });
  });

  test("a 429 sets the flag, serves what is kept and stops the batch", async () => {
    const { ok, clock, upstream } = await startApi();
    const fresh = await ok(LIST, { symbols: "AAPL" });
    upstream.answer("yahoo", tooMany);
    clock.advance({ minutes: 5 });

    const limited = await ok(LIST, { symbols: ["AAPL", ...Array.from({ length: 49 }, (_, index) => `S${index}`)] });

    expect([fresh.rate_limited, limited.rate_limited, limited.quotes]).toEqual([false, true, fresh.quotes]);
    expect(sourceOf(limited, "yahoo-finance").state).toBe("STALE");
    // The first call, and the three that were under way together.
    expect(upstream.requests.length).toBeLessThanOrEqual(4);
  });

  test("a 429 with nothing kept is an empty, flagged reply that nobody may keep", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("yahoo", tooMany);
    const { status, headers, body } = await call(LIST);
    expect([status, headers.get("cache-control"), body.rate_limited, body.quotes]).toEqual([200, "no-store", true, []]);
  });

  test.each([
    ["../quote"],
    [".."],
    ["A?range=max"],
    ["A B"],
    ["A#"],
    [Array.from({ length: 51 }, (_, index) => `S${index}`)],
  ])("refuses the symbols %j before any call", async (symbols) => {
    const { call, upstream } = await startApi();
    const { status, body } = await call(LIST, { symbols });
    expect([status, body.message, upstream.requests]).toEqual([400, expect.stringMatching(/^symbols/), []]);
  });
});

describe("Finnhub", () => {
  const finnhubQuote = json({ c: 204, pc: 200, dp: 2, t: (NOW - HOUR) / 1000 });

  test("is skipped without a key, while Yahoo answers", async () => {
    const { ok, upstream } = await startApi();
    const reply = await ok(LIST, { symbols: "AAPL" });
    expect(reply).toMatchObject({
      stock_provider_skipped: true,
      skip_reason: expect.stringContaining("FINNHUB_API_KEY"),
    });
    expect([reply.quotes[0].provider, upstream.requestsTo("finnhub")]).toEqual(["yahoo-finance", []]);
  });

  test("gives the price of US shares only, beside Yahoo's name and sparkline", async () => {
    const { ok, upstream } = await startApi(keyed);
    upstream.answer("finnhub", finnhubQuote);
    upstream.answer("yahoo", dailyChart([100, 101], { longName: "Long Name" }));

    const reply = await ok(LIST, { symbols: ["BF-B", "^GSPC", "HSBA.L", "GC=F"] });

    expect(reply).toMatchObject({ stock_provider_skipped: false, skip_reason: "" });
    expect(reply.quotes[0]).toMatchObject({
      price: 204,
      change: 2,
      provider: "finnhub",
      name: "Long Name",
      sparkline: [100, 101],
    });
    expect(upstream.requestsTo("finnhub").map(({ url }) => url.search)).toEqual(["?symbol=BF.B"]);
  });

  test.each([
    ["finnhub", "yahoo-finance"],
    ["yahoo", "finnhub"],
  ])("when %s is limited, its old copy gives way to %s", async (limited, provider) => {
    const { ok, clock, upstream } = await startApi(keyed);
    await ok(LIST, { symbols: "AAPL" });
    clock.advance({ minutes: 5 });
    upstream.answer(limited, tooMany);
    const reply = await ok(LIST, { symbols: "AAPL" });
    expect([reply.rate_limited, reply.quotes[0].provider, reply.quotes[0].sparkline.length > 0]).toEqual([
      true,
      provider,
      limited === "finnhub",
    ]);
  });

  test("its not knowing a symbol does not hide that Yahoo is down", async () => {
    const { call, upstream } = await startApi(keyed);
    upstream.fail("yahoo");
    expect((await call(LIST, { symbols: "NOPE" })).status).toBe(503);
  });
});

describe("our own lists", () => {
  test("commodities have our names, and the provider's currency", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("ZW%3DF", dailyChart([500, 510], { shortName: "Wheat Dec 26", currency: "USX" }));
    const { quotes } = await ok("market/list-commodity-quotes");
    expect(quotes.find(({ symbol }) => symbol === "ZW=F")).toMatchObject({
      name: "Chicago wheat futures, per bushel",
      currency: "USX",
      change: 2,
    });
  });

  test("sectors come best first, unknown changes last, and a missing one makes the source PARTIAL", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("yahoo", dailyChart([100, 99]));
    upstream.answer("/XLE?", dailyChart([100, 103]));
    upstream.answer("/XLK?", dailyChart([100]));
    upstream.answer("/XLU?", json({ chart: { error: { code: "Not Found" } } }, 404));
    const reply = await ok("market/get-sector-summary");
    expect(reply.sectors).toHaveLength(11);
    expect([reply.sectors[0], reply.sectors.at(-1)]).toEqual([
      { symbol: "XLE", name: "Energy", change: 3, quoted_at: NOW },
      { symbol: "XLK", name: "Technology", quoted_at: NOW },
    ]);
    expect(sourceOf(reply, "yahoo-finance")).toMatchObject({ state: "PARTIAL", note: expect.stringContaining("XLU") });
  });

  test("a provider that knows none of them is down", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("yahoo", json({ chart: { error: { code: "Not Found" } } }, 404));
    expect((await call("market/list-commodity-quotes")).status).toBe(503);
  });

  test("ETF flows are a tenth of turnover, signed by the price, and say that they are estimates", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("yahoo", dailyChart([10]));
    upstream.answer("/IBIT?", dailyChart([48, 50, 51], { volumes: [1000, 3000, 4000] }));
    upstream.answer(
      "/FBTC?",
      dailyChart([...times(25, 100), 90], { volumes: [...times(5, 9999), ...times(20, 1000), 500] }),
    );
    upstream.answer("/GBTC?", dailyChart([20, 20.02]));

    const reply = await ok("market/list-etf-flows");

    expect(reply.flows.slice(0, 3)).toMatchObject([
      {
        ticker: "IBIT",
        issuer: "BlackRock",
        price_change: 2,
        volume: 4000,
        avg_volume: 2000,
        volume_ratio: 2,
        direction: "INFLOW",
        est_flow: 20_400,
      },
      { ticker: "FBTC", price_change: -10, avg_volume: 1000, volume_ratio: 0.5, direction: "OUTFLOW", est_flow: -4500 },
      { ticker: "GBTC", price_change: 0.1, direction: "NEUTRAL", est_flow: 0 },
    ]);
    expect(Object.keys(reply.flows[3])).toEqual(["ticker", "issuer", "price", "volume", "quoted_at"]);
    expect(sourceOf(reply, "yahoo-finance").note).toMatch(/estimates/);
  });
});

describe("a country's index", () => {
  test("is found by any form of its code", async () => {
    const { ok } = await startApi();
    expect(await ok(INDEX, { country_code: "uk" })).toMatchObject({
      country_code: "GB",
      country_name: "United Kingdom",
      quote: { symbol: "^FTSE", name: "FTSE 100" },
    });
  });

  test("is the one that Yahoo still serves for Norway", async () => {
    const { ok } = await startApi();
    expect((await ok(INDEX, { country_code: "NO" })).quote.symbol).toBe("OSEBX.OL");
  });

  test.each([[[]], [[10_900, 11_000]]])(
    "with only the daily closes %j has no trend, and is no outage",
    async (closes) => {
      const { load, upstream } = await startApi();
      upstream.answer("yahoo", dailyChart(closes, { regularMarketPrice: 11_000 }));
      const { value, note } = await load(yahooDaily, { symbol: "^TASI.SR", range: "1mo" });
      expect([value.price, value.bars, note]).toEqual([
        11_000,
        [],
        "^TASI.SR has too few daily closes to show a trend",
      ]);
    },
  );

  test("is absent for a country that has none, and the note says so", async () => {
    const { ok, upstream } = await startApi();
    const { sources, ...reply } = await ok(INDEX, { country_code: "NA" });
    expect([reply, upstream.requests]).toEqual([{ country_code: "NA", country_name: "Namibia" }, []]);
    expect(sources[0].note).toBe("No stock index is known for Namibia.");
  });

  test("shows its age when the provider has stopped updating it", async () => {
    const { ok, upstream } = await startApi();
    const at = NOW - 730 * DAY;
    upstream.answer("yahoo", dailyChart([3000, 3030], { at }));
    const { quote, sources } = await ok(INDEX, { country_code: "RU" });
    expect([quote.quoted_at, sources[0].data_at, sources[0].note]).toEqual([
      at,
      at,
      expect.stringContaining("IMOEX.ME: its newest data is 2 years old"),
    ]);
  });
});

test("a default symbol that Yahoo does not know is a gap, and all of them an outage", async () => {
  const notFound = { status: 404, body: JSON.stringify({ chart: { result: null, error: { code: "Not Found" } } }) };
  const [some, none] = [await startApi(), await startApi()];
  some.upstream.answer("AAPL", notFound);
  none.upstream.answer("yahoo", notFound);
  expect(sourceOf(await some.ok(LIST), "yahoo-finance").state).toBe("PARTIAL");
  expect((await none.call(LIST)).status).toBe(503);
});
