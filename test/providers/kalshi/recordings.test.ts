import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("kalshi", () => {
  test("gives the published values, and tells apart markets that share a title", async () => {
    const { ok, upstream } = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "polymarket" } });
    upstream.answer("kalshi", recording("kalshi", "events-nested-markets.json"));

    const { markets } = await ok("prediction/list-prediction-markets");

    expect(new Set(markets.map(({ title }) => title)).size).toBe(10);
    expect(markets[0]).toMatchObject({
      id: "KXELONMARS-99",
      yes_price: 0.15,
      volume: 108093.59,
      url: "https://kalshi.com/markets/kxelonmars",
      closes_at: Date.UTC(2099, 7, 1, 4, 59),
      category: "World",
    });
    expect(markets.at(-1)).toMatchObject({
      title: "Will Ramp or Brex IPO first? (Ramp)",
      yes_price: 0.92,
      category: "Finance",
    });
    const first = "https://external-api.kalshi.com/trade-api/v2/events?status=open&with_nested_markets=true&limit=200";
    expect(upstream.requests.map(({ url }) => url.href)).toEqual(
      expect.arrayContaining([first, `${first}&series_ticker=KXFED`]),
    );
  });

  test("events without their markets are an outage, not an empty exchange", async () => {
    const { call, upstream } = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "polymarket" } });
    upstream.answer("kalshi", recording("kalshi", "events-with-cursor.json"));
    expect((await call("prediction/list-prediction-markets")).status).toBe(503);
  });
});
