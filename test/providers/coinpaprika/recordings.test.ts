import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("coinpaprika", () => {
  test("stands in for CoinGecko with the published values, under CoinGecko's id", async () => {
    const { ok, upstream } = await startApi();
    upstream.fail("coingecko");
    upstream.answer("coinpaprika", recording("coinpaprika", "tickers.json"));
    expect((await ok("market/list-crypto-quotes", { ids: "cardano" })).quotes).toEqual([
      {
        id: "cardano",
        name: "Cardano",
        symbol: "ADA",
        price: 2.13071104,
        change: -8.91,
        sparkline: [],
        quoted_at: Date.parse("2021-05-17T04:53:47Z"),
      },
    ]);
    expect(upstream.requestsTo("coinpaprika")[0].url.href).toBe("https://api.coinpaprika.com/v1/tickers?quotes=USD");
  });
});
