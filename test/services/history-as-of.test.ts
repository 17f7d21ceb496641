import { describe, expect, test, vi } from "vitest";
import { StoreError } from "../../src/store/error.js";
import { DAY, HOUR, MINUTE, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { noRedis, startRedis } from "../support/redis.js";
import { newsOf, RISK, startWithNews } from "../support/series.js";

const POSTURE = "military/get-theater-posture";
const CHOKEPOINTS = "supply_chain/get-chokepoint-status";

describe("as_of", () => {
  test("brings back each answer whole, under its filters, after a restart and with every provider down", async () => {
    const questions = [
      [POSTURE, {}],
      [POSTURE, { theater: "european" }],
      ["infrastructure/get-cable-health", {}],
      ["infrastructure/list-service-statuses", {}],
      ["infrastructure/list-service-statuses", { status: "OPERATIONAL" }],
      [CHOKEPOINTS, {}],
      [CHOKEPOINTS, { sw_lat: 20, sw_lon: 50, ne_lat: 30, ne_lon: 60 }],
      ["economic/get-macro-signals", {}],
      ["intelligence/get-index-status", {}],
      ["intelligence/get-index-status", { include_tension: true }],
    ];
    const dataDir = temporaryDirectory();
    const first = await startApi({ dataDir });
    const published = [];
    for (const [name, fields] of questions) published.push(await first.ok(name, fields));
    await first.close();

    const later = await startApi({ dataDir, now: NOW + 40 * DAY });
    later.upstream.failAllWith(500);
    for (const [index, [name, fields]] of questions.entries()) {
      expect(published[index].record).toEqual({ recorded_at: NOW, note: "" });
      expect(await later.ok(name, { ...fields, as_of: NOW + MINUTE })).toEqual(published[index]);
    }
    expect(later.upstream.requests).toEqual([]);
  });

  test("gives the risk score of that time, with a filter's own note", async () => {
    const api = await startWithNews();
    const noon = await api.ok(RISK);
    const unscored = await api.ok(RISK, { region: "FR" });
    api.clock.advance({ minutes: 30 });
    newsOf(api, { [NOW + 25 * MINUTE]: { armed: 10, other: 0 } });
    const after = await api.ok(RISK);

    expect(after.cii_scores[0].combined_score).not.toBe(noon.cii_scores[0].combined_score);
    expect(await api.ok(RISK, { as_of: NOW + 30 * MINUTE - 1 })).toEqual(noon);
    expect(await api.ok(RISK, { as_of: NOW + 30 * MINUTE })).toEqual(after);
    expect(await api.ok(RISK, { as_of: NOW, region: "FR" })).toEqual(unscored);
    expect(sourceOf(unscored, "gdelt").note).toContain("too little data on conflict to score FR");
  });

  test("keeps history_days after the daily documents have expired", async () => {
    const api = await startWithNews();
    await api.ok(RISK);
    api.clock.advance({ days: 1 });
    newsOf(api, { [NOW + DAY - 5 * MINUTE]: { armed: 10, other: 0 } });
    const published = await api.ok(RISK, { region: "UA", history_days: 7 });
    expect(published.cii_scores[0].history.map(({ date }) => date)).toEqual(["2026-10-14", "2026-10-15"]);

    api.clock.advance({ days: 100 });
    expect(await api.ok(RISK, { region: "UA", history_days: 7, as_of: NOW + DAY })).toEqual(published);
  });

  test("refuses a time before the record, naming the earliest, and a time in the future", async () => {
    const { call, ok } = await startApi();
    const refusal = async (as_of) => {
      const { status, body } = await call(POSTURE, { as_of });
      expect(status).toBe(400);
      return body.message;
    };
    await ok(POSTURE);
    expect(await refusal(NOW - 1)).toContain(`${NOW} (2026-10-14T12:20:00.000Z)`);
    expect(await refusal(NOW + 1)).toContain("future");
    expect((await call(CHOKEPOINTS, { as_of: NOW })).body.message).toContain("nothing has been recorded");
  });

  test("tells an answer that stayed the same from one that nobody computed", async () => {
    const { ok, clock } = await startApi();
    await ok(CHOKEPOINTS);
    clock.advance({ minutes: 55 });
    expect((await ok(CHOKEPOINTS)).record.recorded_at).toBe(NOW);
    clock.advance({ hours: 6 });

    const watched = await ok(CHOKEPOINTS, { as_of: NOW + 90 * MINUTE });
    expect(watched.record).toEqual({ recorded_at: NOW, note: "" });
    expect(sourceOf(watched, "imf-portwatch").state).toBe("FRESH");

    const down = await ok(CHOKEPOINTS, { as_of: NOW + 55 * MINUTE + 5 * HOUR });
    expect(down.chokepoints).toEqual(watched.chokepoints);
    expect(down.record).toMatchObject({ age_seconds: 5 * 3600, note: expect.stringContaining("5 hours old") });
    expect(sourceOf(down, "imf-portwatch")).toMatchObject({
      state: "STALE",
      note: expect.stringContaining("13:15:00"),
    });
  });

  test("follows what was served last when two processes disagree", async () => {
    const dataDir = temporaryDirectory();
    const whole = await startApi({ dataDir });
    const { clock } = whole;
    const partial = await startApi({ dataDir, clock, env: { WORLDMON_DISABLED_PROVIDERS: "nga-msi" } });
    for (const api of [whole, partial, whole]) {
      clock.advance({ seconds: 2 });
      const { chokepoints } = await api.ok(CHOKEPOINTS);
      expect(chokepoints[0].active_warnings === undefined).toBe(api === partial);
      expect((await whole.ok(CHOKEPOINTS, { as_of: clock.now() })).chokepoints).toEqual(chokepoints);
    }
  });

  test("a new aircraft snapshot makes a new risk record only once in a quarter of an hour", async () => {
    const env = { WORLDMON_DISABLED_PROVIDERS: "ucdp,unhcr,world-bank,ioda,opensky" };
    const api = await startApi({ env, now: NOW - 4 * MINUTE });
    newsOf(api, { [NOW - 5 * MINUTE]: { armed: 3, other: 7 } });
    const fetchedAt = async (minutes) => {
      api.clock.advance({ minutes });
      return sourceOf(await api.ok(RISK), "adsb-lol").fetched_at;
    };
    expect([await fetchedAt(0), await fetchedAt(9), await fetchedAt(5)]).toEqual([
      NOW - 4 * MINUTE,
      NOW - 4 * MINUTE,
      NOW + 10 * MINUTE,
    ]);
  });

  test("many callers of one answer write it once", async () => {
    const { app, ok } = await startApi();
    const record = vi.spyOn(app.store.history.series, "record");
    await Promise.all(["arctic", "european", "africa", ""].map((theater) => ok(POSTURE, { theater })));
    expect(record).toHaveBeenCalledTimes(1);
  });
});

test("an answer that cannot be recorded is served and says so, and recording resumes", async () => {
  const { app, ok, clock, logs } = await startApi();
  vi.spyOn(app.store.history.series, "record").mockRejectedValueOnce(new StoreError("full", "The disk is full."));

  const unrecorded = await ok(POSTURE);
  expect(unrecorded.theaters).toHaveLength(7);
  expect(unrecorded.record).toEqual({ note: expect.stringContaining("could not be recorded") });
  expect(logs.join("")).toContain("The disk is full.");

  clock.advance({ seconds: 2 });
  expect((await ok(POSTURE)).record.recorded_at).toBe(NOW + 2000);
});

test.skipIf(noRedis)("with Redis alone the present is served, and the past names the setting", async () => {
  const { ok, call } = await startApi({
    dataDir: temporaryDirectory(),
    env: { WORLDMON_REDIS_URL: (await startRedis()).url },
  });
  const present = await ok(POSTURE);
  expect(present.theaters).toHaveLength(7);
  expect(present.record).toBeUndefined();
  for (const [name, fields] of [
    [POSTURE, { as_of: NOW }],
    ["history/list-series", {}],
    ["history/get-series", { ids: "risk/SD" }],
  ]) {
    expect(await call(name, fields)).toMatchObject({
      status: 503,
      body: { error: "not_configured", message: expect.stringContaining("WORLDMON_DATABASE_URL") },
    });
  }
});
