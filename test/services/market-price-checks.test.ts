import { describe, expect, test } from "vitest";
import { json } from "../../src/sandbox/sample.js";
import { DAY, NOW, sourceOf, startApi } from "../support/api.js";
import { dailyChart, times } from "../support/charts.js";

const QUOTES = "market/list-market-quotes";

function withSplit(chart, numerator, denominator, daysAgo = 0) {
  const reply = JSON.parse(chart.body);
  const date = (NOW - daysAgo * DAY) / 1000;
  reply.chart.result[0].events = { splits: { [date]: { date, numerator, denominator } } };
  return json(reply);
}

async function ask(route, answers, query, options) {
  const { ok, upstream } = await startApi(options);
  for (const [match, answer] of Object.entries(answers)) upstream.answer(match, answer);
  const reply = await ok(route, query);
  return { ...reply, upstream, noteOf: (provider = "yahoo-finance") => sourceOf(reply, provider).note };
}

describe("a quote", () => {
  const pence = (closes, previousClose, currency = "GBp") => dailyChart(closes, { currency, previousClose });
  const SPLIT = /^X: prices from before a split were adjusted/;

  test.each([
    ["a split not applied", withSplit(dailyChart([80, 80, 20.2]), 4, 1), 1, [20, 20, 20.2], SPLIT],
    ["a reverse split not applied", withSplit(dailyChart([2, 2, 20.2]), 1, 10), 1, [20, 20, 20.2], SPLIT],
    ["a 3:2 split of days ago", withSplit(dailyChart([30, 20, 20.2]), 3, 2, 1), 1, [20, 20, 20.2], SPLIT],
    ["a split applied", withSplit(dailyChart([20, 20, 20.2]), 4, 1), 1, [20, 20, 20.2], /^$/],
    ["a split only in the bars", withSplit(dailyChart([20, 20.2], { previousClose: 80 }), 4, 1), 1, [20, 20.2], SPLIT],
    ["a split applied twice", withSplit(dailyChart([5, 5, 20.2]), 4, 1), undefined, [20.2], /unclear/],
    ["a split still to come", withSplit(dailyChart([80, 80.8]), 4, 1, -1), 1, [80, 80.8], /^$/],
    ["pounds among pence", pence([601, 6.03, 606], 6), 1, [601, 603, 606], /wrong unit/],
    ["rand among cents", pence([6.01, 6.03, 606], 6, "ZAc"), 1, [601, 603, 606], /wrong unit/],
    ["a price in shekels", pence([601, 603, 6.06], 600, "ILA"), 1, [601, 603, 606], /wrong unit/],
    ["pence among pounds", pence([6.01, 6.06], 600, "GBP"), undefined, [6.01, 6.06], /out of line/],
    ["spikes both ways", dailyChart([40, 4000, 41, 0.4, 40, 40.4]), 1, [40, 41, 40, 40.4], /out of line/],
    ["a close of 0", dailyChart([40.5, 0, 41]), undefined, [40.5, 41], /close of 0/],
    ["a close next to 0", dailyChart([20], { previousClose: 0.0000001 }), undefined, [20], /close of 0/],
    ["a real crash", dailyChart([80, 80, 20.2]), -74.75, [80, 80, 20.2], /^$/],
    ["a real collapse", dailyChart([100, 100, 1]), -99, [100, 100, 1], /^$/],
    ["a real crash in pence", pence([600, 60], 600), -90, [600, 60], /^$/],
    ["a real surge", dailyChart([2, 20]), 900, [2, 20], /^$/],
    ["negative prices", dailyChart([18, 0.1, -40, 10]), 125, [18, 0.1, -40, 10], /^$/],
    ["tiny prices", dailyChart([0.00000002, 0.00000003]), 50, [0.00000002, 0.00000003], /^$/],
  ])("with %s", async (_, yahoo, change, sparkline, note) => {
    const { quotes, noteOf, upstream } = await ask(QUOTES, { yahoo }, { symbols: "X" });
    expect([quotes[0].price, quotes[0].change, quotes[0].sparkline]).toEqual([sparkline.at(-1), change, sparkline]);
    expect(noteOf()).toMatch(note);
    expect(upstream.requests[0].url.searchParams.get("events")).toBe("split");
  });

  test("with a price of next to 0 is no quote", async () => {
    const { quotes, noteOf } = await ask(QUOTES, { yahoo: dailyChart([20, 0.0000001]) }, { symbols: "X" });
    expect([quotes, noteOf()]).toEqual([[], "No quote is known for X."]);
  });

  test.each([
    ["next to 0", 0.0000001, 20_199_999_900],
    ["from before a split", 80, -74.75],
  ])("has no change when Finnhub's previous close is %s", async (_, pc, dp) => {
    const answers = { finnhub: json({ c: 20.2, pc, dp, t: NOW / 1000 }), yahoo: dailyChart([20, 20.2]) };
    const { quotes, noteOf } = await ask(QUOTES, answers, { symbols: "X" }, { env: { FINNHUB_API_KEY: "my-key" } });
    expect([quotes[0].price, quotes[0].change]).toEqual([20.2, undefined]);
    expect(noteOf("finnhub")).toMatch(/^X: .*left out/);
  });
});

describe("a fund's flow", () => {
  async function ibit(chart, others) {
    const { flows, noteOf } = await ask("market/list-etf-flows", { yahoo: dailyChart(others), "/IBIT?": chart });
    return { ...flows.find(({ ticker }) => ticker === "IBIT"), note: noteOf() };
  }

  test("allows for a split, in price and in volume", async () => {
    const chart = withSplit(dailyChart([80, 80, 80, 20.2], { volumes: [1000, 1000, 1000, 4000] }), 4, 1);
    expect(await ibit(chart, [50, 50])).toMatchObject({ price_change: 1, direction: "INFLOW", volume_ratio: 1 });
  });

  test("is unset when it lacks a session that the others have", async () => {
    const flow = await ibit(dailyChart([55, 55, undefined, 50.5]), [55, 55, 50, 50.5]);
    expect([flow.price, flow.price_change, flow.direction, flow.est_flow]).toEqual([50.5, ...times(3, undefined)]);
    expect(flow.note).toContain("IBIT: the previous session has no close");
  });

  test("spans a holiday that all of them share", async () => {
    const closes = [50, ...times(3, undefined), 50.5];
    expect((await ibit(dailyChart(closes), closes)).price_change).toBe(1);
  });
});

describe("macro signals", () => {
  const signalsWith = async (answers) => (await ask("economic/get-macro-signals", answers)).signals;

  test("take a close of 0 as missing", async () => {
    const closes = [...times(200, 100_000), 0, ...times(6, 100_000), 99_000];
    const { technical_trend } = await signalsWith({ "BTC-USD": dailyChart(closes) });
    // 30 / (29 / 100,000 + 1 / 99,000)
    expect(technical_trend).toMatchObject({ status: "BEARISH", sma_50: 99_980, vwap_30d: 99_966.34 });
  });

  test("take no mean across a long gap", async () => {
    const closes = [...times(50, 100), ...times(20, undefined), 100];
    const { technical_trend } = await signalsWith({ "BTC-USD": dailyChart(closes) });
    expect([technical_trend.status, technical_trend.sma_50]).toEqual(["UNKNOWN", undefined]);
  });

  test("count a session that only QQQ lacks", async () => {
    const qqq = dailyChart([50, 100, 105, undefined, 105, 105, 110]);
    const { flow_structure } = await signalsWith({ yahoo: dailyChart(times(7, 70)), "/QQQ": qqq });
    expect(flow_structure.qqq_return_5).toBe(10);
  });
});

describe("a coin", () => {
  const coin = (id, fields) => ({
    id,
    symbol: id,
    current_price: 41,
    price_change_percentage_24h: 12.5,
    last_updated: new Date(NOW).toISOString(),
    ...fields,
  });
  const list = (coins) =>
    ask("market/list-crypto-quotes", { coingecko: json(coins) }, { ids: coins.map(({ id }) => id) });

  test("that stopped trading is named, and has no change beside a live one", async () => {
    const { quotes, noteOf } = await list([coin("bitcoin"), coin("gone", { last_updated: "2026-01-14T00:00:00Z" })]);
    expect(quotes.map(({ change }) => change)).toEqual([12.5, undefined]);
    expect(noteOf("coingecko")).toContain("more than a day old for gone (2026-01-14)");
  });

  test("has no 0 in its sparkline, and no change from one", async () => {
    const fields = { sparkline_in_7d: { price: [40.5, 0, 41] }, price_change_percentage_24h: 19_999_999_900 };
    const { quotes, noteOf } = await list([coin("bitcoin", fields)]);
    expect([quotes[0].sparkline, quotes[0].change]).toEqual([[40.5, 41], undefined]);
    expect(noteOf("coingecko")).toMatch(/^bitcoin: a close of 0/);
  });
});
