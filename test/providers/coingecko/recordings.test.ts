import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "market/list-crypto-quotes";

describeRecordings("coingecko", () => {
  test("gives the published values in the order asked", async () => {
    const reply = recording("coingecko", "markets-sparkline.json");
    const { ok, upstream } = await startApi({ now: "2021-07-09T18:45Z" });
    upstream.answer("coingecko", reply);

    const { quotes } = await ok(LIST, { ids: ["ethereum", "bitcoin"] });

    expect(quotes).toMatchObject([
      {
        symbol: "ETH",
        name: "Ethereum",
        price: 2144.93,
        change: -0.50246,
        quoted_at: Date.parse("2021-07-09T18:40:33.460Z"),
      },
      { symbol: "BTC", price: 33519, change: 1.79143, sparkline: reply.json()[0].sparkline_in_7d.price },
    ]);
    expect(Object.fromEntries(upstream.requests[0].url.searchParams)).toMatchObject({
      vs_currency: "usd",
      sparkline: "true",
      precision: "full",
      price_change_percentage: "7d",
      ids: expect.stringMatching(/^bitcoin,.*,tether,/),
    });
  });

  test("gives stablecoins, without the change that the reply lacks", async () => {
    const { ok, upstream } = await startApi({ now: "2023-01-02T17:10Z" });
    upstream.answer("coingecko", recording("coingecko", "markets-with-stablecoins.json"));
    const { markets } = await ok("market/list-stablecoin-markets");
    expect(markets[0]).toEqual({
      id: "tether",
      symbol: "USDT",
      name: "Tether",
      price: 1.001,
      deviation: 0.1,
      peg_status: "ON_PEG",
      market_cap: 66299994024,
      volume_24h: 17375525564,
      change_24h: 0.05334,
      quoted_at: Date.parse("2023-01-02T17:05:28.879Z"),
    });
  });

  test.each([
    [{}, "api.coingecko.com", []],
    [{ COINGECKO_DEMO_API_KEY: "my-demo-key" }, "api.coingecko.com", [["x-cg-demo-api-key", "my-demo-key"]]],
    [
      { COINGECKO_DEMO_API_KEY: "my-demo-key", COINGECKO_PRO_API_KEY: "my-pro-key" },
      "pro-api.coingecko.com",
      [["x-cg-pro-api-key", "my-pro-key"]],
    ],
  ])("with %j it calls %s", async (env, host, keys) => {
    const { ok, upstream } = await startApi({ env, now: "2026-05-18T12:50Z" });
    upstream.answer("coingecko", recording("coingecko", "markets-doc-2026.json"));
    expect((await ok(LIST, { ids: "bitcoin" })).quotes).toMatchObject([{ price: 77671, change: -0.95302 }]);
    const [{ url, headers }] = upstream.requests;
    expect(url.origin + url.pathname).toBe(`https://${host}/api/v3/coins/markets`);
    expect(Object.entries(headers).filter(([name]) => name.startsWith("x-cg"))).toEqual(keys);
  });

  test("its 429 hands over to CoinPaprika at once", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("coingecko", recording("coingecko", "error-429.json"));
    expect([sourceOf(await ok(LIST), "coinpaprika").state, upstream.requestsTo("coingecko").length]).toEqual([
      "FRESH",
      1,
    ]);
  });
});
