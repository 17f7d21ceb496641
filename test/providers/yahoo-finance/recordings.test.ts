import { expect, test } from "vitest";
import { yahooDaily } from "../../../src/providers/yahoo-finance/index.js";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function answering(file) {
  const api = await startApi();
  api.upstream.answer("yahoo", recording("yahoo-finance", file));
  return { ...api, quote: (symbols) => api.ok("market/list-market-quotes", { symbols }) };
}

describeRecordings("yahoo-finance", () => {
  test.each([
    // 324.96 against 325.13
    ["chart-aapl-1d-5m.json", "AAPL", { price: 324.96, change: -0.0523, currency: "USD", quoted_at: 1788379201000 }],
    // 1545.2 against 1533.4
    [
      "chart-london-pence-1d-5m.json",
      "HSBA.L",
      { price: 1545.2, change: 0.7695, currency: "GBp", name: "HSBC Holdings plc" },
    ],
    // 5985.38 against 5983.99
    ["chart-index-gspc-1d.json", "^GSPC", { price: 5985.38, change: 0.0232, sparkline: [5985.38] }],
    // 269.7 against 269, not the 211.21 of six months before
    ["chart-aapl-6mo-1d.json", "AAPL", { price: 269.7, change: 0.2602 }],
    // 19.948 against 20.08
    ["chart-xetra-5d-1d.json", "GS2C.DE", { change: -0.6574, sparkline: [19.738, 20.17, 20.4, 20.08, 19.948] }],
    // 244.87 against 244.47
    ["chart-no-bars.json", "AAPL", { price: 244.87, change: 0.1636, sparkline: [] }],
  ])("quotes %s", async (file, symbol, expected) => {
    const { quote, upstream } = await answering(file);
    expect((await quote(symbol)).quotes).toMatchObject([{ symbol, ...expected }]);
    expect(upstream.requests[0].url.href).toBe(
      `https://query1.finance.yahoo.com/v8/finance/chart/${encodeURIComponent(symbol)}?range=1d&interval=5m&events=split`,
    );
    expect(upstream.requests[0].headers["user-agent"]).toMatch(/^worldmon\//);
  });

  test.each([
    ["chart-future-gold.json", "GC=F", 2952.5],
    ["chart-crypto-btc-usd.json", "BTC-USD", 97208.17],
    ["chart-fx-eurusd.json", "EURUSD=X", 1.0436],
    ["chart-etf-qqq.json", "QQQ", 539.52],
  ])("%s, whose bars are years older than its price, has no change", async (file, symbol, price) => {
    const [quote] = (await (await answering(file)).quote(symbol)).quotes;
    expect([quote.price, quote.change]).toEqual([price, undefined]);
  });

  test("an empty daily bar takes its volume with it", async () => {
    const { load, upstream } = await answering("chart-daily-null-close.json");
    const { value, dropped } = await load(yahooDaily, { symbol: "WSU.DE", range: "1y" });
    expect(value.bars).toMatchObject([
      { close: 34.45, volume: 1251 },
      { close: 33.2, volume: 10846 },
    ]);
    expect([dropped, upstream.requests[0].url.search]).toEqual([0, "?range=1y&interval=1d&events=split"]);
  });

  test("its 404 is an unknown symbol, and its 429 sets the flag", async () => {
    const unknown = await (await answering("chart-404.json")).quote("ZZZZ.XX");
    expect([unknown.quotes, sourceOf(unknown, "yahoo-finance").state]).toEqual([[], "FRESH"]);
    expect((await (await answering("error-429.txt")).quote("AAPL")).rate_limited).toBe(true);
  });
});
