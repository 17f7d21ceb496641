import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const GET = "intelligence/get-index-status";

describeRecordings("pizzint", () => {
  test("reads the dashboard, counting open venues itself", async () => {
    const { ok, upstream } = await startApi({ now: "2026-01-16T13:25Z" });
    upstream.answer("dashboard-data", recording("pizzint", "dashboard-data.json"));
    const { index, sources } = await ok(GET);
    expect(index).toMatchObject({
      defcon_level: 4,
      aggregate_activity: 0,
      active_spikes: 0,
      locations_monitored: 9,
      locations_open: 0,
      updated_at: Date.parse("2026-01-16T13:20:01.332Z"),
      data_freshness: "fresh",
    });
    expect(index.locations[0]).toEqual({
      id: "ChIJcYireCe3t4kR4d9trEbGYjc",
      name: "Extreme Pizza",
      location: { latitude: 38.8602396, longitude: -77.0559854 },
      current_popularity: 8,
      is_spike: false,
      is_open: false,
      recorded_at: Date.parse("2026-01-16T13:07:04.036Z"),
    });
    expect(sources[0].note).toContain("novelty");
    expect(upstream.requests).toMatchObject([{ headers: { accept: "application/json" } }]);
  });

  test("its outage is not shown as calm", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("dashboard-data", recording("pizzint", "dashboard-data-empty.json"));
    expect(await call(GET)).toMatchObject({ status: 503, body: { message: expect.stringContaining("no venues") } });
  });

  test("reads tension pairs, and sends all four parameters", async () => {
    const { ok, upstream } = await startApi({ now: "2026-03-11T12:00Z" });
    upstream.answer("batch", recording("pizzint", "tension-batch.json"));
    expect((await ok(GET, { include_tension: true })).tension_pairs).toMatchObject([
      { id: "china_taiwan", score: 0.19, change_percent: -5, trend: "TREND_STABLE" },
      { id: "usa_russia", score: 0.42, change_percent: 10.53, trend: "TREND_RISING" },
    ]);
    expect(upstream.requestsTo("batch")[0].url.search).toMatch(
      /^\?pairs=.*usa_russia.*&method=gpr&dateStart=20260209&dateEnd=20260311$/,
    );
  });

  test("a refusal of the pairs is named, and the index stays", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("batch", recording("pizzint", "tension-400.json"));
    expect(await ok(GET, { include_tension: true })).toMatchObject({
      index: { locations_monitored: 4 },
      sources: [{ state: "PARTIAL", note: expect.stringContaining("Missing required") }],
    });
  });
});
