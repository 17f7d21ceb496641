import { create } from "@bufbuild/protobuf";
import { describe, expect, test } from "vitest";
import { Event_Confidence, Event_Kind, Event_Status, EventSchema } from "../../gen/worldmon/events/v1/event_pb.js";
import { needSeries } from "../../src/datasets/series/catalog.js";
import { currentPoint, recordedPoints } from "../../src/datasets/series/points.js";
import { STEPS } from "../../src/datasets/series/steps.js";
import { earthquakes } from "../../src/ingest/kinds/earthquakes.js";
import { DAY, HOUR, MINUTE, NOW, startApi } from "../support/api.js";
import { jobsOf, RISK, startWithNews } from "../support/series.js";

const GET = "history/get-series";
const LIST = "history/list-series";
const NOON = NOW - 20 * MINUTE;

const pairsOf = ({ points }) => points.map(({ at, value }) => [at, value]);
const store = ({ app }, series, pairs) =>
  app.store.history.series.record({ points: pairs.map(([atMs, value]) => ({ series, atMs, value })) });

test("a served risk score becomes points, with its components, version and sources", async () => {
  const api = await startWithNews();
  await api.ok(RISK);

  const reply = await api.ok(GET, { ids: ["RISK/ukr", "risk/ua/Armed_Reports", "risk/UA", "risk/UA/deaths"] });
  expect(reply.points).toEqual([
    { series: "risk/UA", at: NOW, value: 38.7, formula_version: 2 },
    { series: "risk/UA/armed_reports", at: NOW, value: 45.5, formula_version: 2 },
  ]);
  expect(reply.series.at(-1)).toMatchObject({ id: "risk/UA/deaths", note: "Nothing was recorded in this range." });
  expect(reply.sources).toMatchObject([{ provider: "gdelt", attribution: expect.stringContaining("GDELT") }]);

  const listed = await api.walk(LIST, { query: "UKRAINE", page_size: 3 }, "series");
  expect(listed.map(({ id }) => id)).toEqual([
    "risk/UA",
    "risk/UA/armed_reports",
    "risk/UA/coverage",
    "risk/UA/protest_reports",
  ]);
  expect(listed[0]).toMatchObject({
    name: "Ukraine: risk score",
    unit: "score, 0 to 100",
    first_at: NOW,
    last_at: NOW,
  });

  const csv = await (await fetch(`${api.url}/api/history/v1/get-series?ids=risk/UA&_format=csv`)).text();
  expect(csv).toMatch(/^"series","at","value","formula_version".*\s+"risk.UA","2026-10-14T12:20:00.000Z",38.7,2,/);
});

describe("jobs", () => {
  test("record answers and series that nobody asked for", async () => {
    const api = await startApi();
    const jobs = jobsOf(api);
    for (const [id, run] of Object.entries(jobs)) if (id.startsWith("record-")) await run();

    for (const { name, method } of api.app.operations)
      if (method.output.field.record) expect((await api.ok(name, { as_of: NOW })).record.recorded_at, name).toBe(NOW);
    const ids = (await api.walk(LIST, {}, "series")).map(({ id }) => id);
    expect(new Set(ids.map((id) => id.split("/")[0]))).toEqual(
      new Set(["cable", "chokepoint", "coin", "posture", "quote", "risk"]),
    );
    const { quotes } = await api.ok("market/list-market-quotes", { symbols: "^GSPC" });
    expect(pairsOf(await api.ok(GET, { ids: "quote/^gspc" }))).toEqual([[NOW, quotes[0].price]]);
  });

  test("give a steady value a point in each hour, and an outage or downtime none", async () => {
    const api = await startApi();
    const run = jobsOf(api)["record-chokepoints"];
    const runAfter = (minutes) => {
      api.clock.advance({ minutes });
      return run();
    };
    for (const minutes of [0, 30, 30, 180]) await runAfter(minutes);
    api.upstream.fail("nga.mil");
    await runAfter(120);

    const hoursOf = async (ids) =>
      (await api.ok(GET, { ids, step: "HOUR" })).points.map(({ at }) => new Date(at).getUTCHours());
    expect(await hoursOf("chokepoint/suez")).toEqual([12, 13, 16, 18]);
    expect(await hoursOf("chokepoint/suez/active_warnings")).toEqual([12, 13, 16]);
    expect((await api.ok(GET, { ids: "chokepoint/suez" })).points).toHaveLength(4);
    const current = (id) => currentPoint(api.app.store.history.series, needSeries(id), api.clock.now());
    expect(await current("chokepoint/suez")).toMatchObject({ atMs: NOW + 6 * HOUR });
    expect(await current("chokepoint/suez/active_warnings")).toBeUndefined();
  });

  test("record no point from one symbol's old copy, and keep the others", async () => {
    const api = await startApi();
    const run = jobsOf(api)["record-quotes"];
    await run();
    api.clock.advance({ hours: 1 });
    api.upstream.fail("AAPL", 500);
    await run();

    const { points } = await api.ok(GET, { ids: ["quote/AAPL", "quote/MSFT"] });
    expect(points.map(({ series, at }) => [series, at])).toEqual([
      ["quote/AAPL", NOW],
      ["quote/MSFT", NOW],
      ["quote/MSFT", NOW + HOUR],
    ]);
  });
});

test("a step gives its last value, by the calendar", async () => {
  const api = await startApi();
  const day = (month, date) => Date.UTC(2026, month - 1, date);
  // 28 September and 5 October are Mondays.
  await store(api, "risk/SD@1", [
    [day(9, 30) + HOUR, 1],
    [day(9, 30) + 2 * HOUR, 2],
    [day(10, 5) - 1, 3],
    [day(10, 5), 0],
  ]);
  const by = async (step) => pairsOf(await api.ok(GET, { ids: "risk/SD", step }));
  expect(await by("DAY")).toEqual([
    [day(9, 30), 2],
    [day(10, 4), 3],
    [day(10, 5), 0],
  ]);
  expect(await by("WEEK")).toEqual([
    [day(9, 28), 3],
    [day(10, 5), 0],
  ]);
  expect(await by("MONTH")).toEqual([
    [day(9, 1), 2],
    [day(10, 1), 0],
  ]);
});

test("each point keeps the version of its formula", async () => {
  const api = await startApi();
  await store(api, "risk/SD@1", [
    [NOON - HOUR, 70],
    [NOON, 71],
  ]);
  await store(api, "risk/SD@2", [[NOW, 40]]);
  const series = needSeries("risk/SD");
  const upgraded = { ...series, subject: { ...series.subject, formulaVersion: 2 } };
  const query = { period: { startMs: 0, endMs: NOW }, step: STEPS.HOUR, limit: 10 };

  expect(await recordedPoints(api.app.store.history.series, upgraded, query)).toEqual([
    { atMs: NOON - HOUR, value: 70, formulaVersion: 1 },
    { atMs: NOON, value: 40, formulaVersion: 2 },
  ]);
  expect((await api.ok(LIST)).series).toMatchObject([
    { id: "risk/SD", first_at: NOON - HOUR, last_at: NOW, note: expect.stringContaining("more than one version") },
  ]);
});

test("events are counted where they began, and only in steps that were wholly recorded", async () => {
  const api = await startApi();
  api.upstream.failAllWith(500);
  const source = earthquakes.sources[0].id;
  const hour = (number) => NOON - (12 - number) * HOUR;
  const quake = (id, startMs, endMs, country) => ({
    event: create(EventSchema, {
      ...{ id, kind: Event_Kind.EARTHQUAKE, confidence: Event_Confidence.HIGH, status: Event_Status.ENDED },
      ...{ startedAt: BigInt(startMs), endedAt: BigInt(endMs), countries: [country] },
    }),
    ...{ previousRevision: 0, source, bounds: [] },
  });
  await api.app.store.history.events.commit({
    events: [
      quake("earlier", hour(2) - 1, hour(4), "JP"),
      quake("a", hour(2), hour(2), "JP"),
      quake("b", hour(3) - 1, hour(3), "CL"),
      quake("uncovered", hour(4), hour(4), "JP"),
      quake("c", hour(7), hour(7), "CL"),
    ],
    covered: [
      { source, startMs: hour(1) + MINUTE, endMs: hour(4) + MINUTE },
      { source, startMs: hour(7), endMs: hour(8) - 1 },
    ],
  });

  expect(pairsOf(await api.ok(GET, { ids: "events/EARTHQUAKE" }))).toEqual([
    [hour(2), 2],
    [hour(3), 0],
    [hour(7), 1],
  ]);
  expect(pairsOf(await api.ok(GET, { ids: "events/earthquake/jp" }))).toEqual([
    [hour(2), 1],
    [hour(3), 0],
    [hour(7), 0],
  ]);
  expect(await api.ok(GET, { ids: "events/earthquake", step: "DAY" })).toMatchObject({ points: [] });
  expect((await api.ok(LIST)).series).toMatchObject([{ id: "events/earthquake", first_at: hour(2), last_at: hour(7) }]);
});

test("an unknown id, and a request past the limit, are refused with the cause", async () => {
  const api = await startApi();
  await store(api, "cable/c-lion1@1", [[NOW, 0.7]]);
  await store(
    api,
    "risk/SD@1",
    Array.from({ length: 20_001 }, (_, index) => [NOW - index * 1000, 1]),
  );
  for (const [fields, message] of [
    [{ ids: "chokepoint/hormus" }, /"chokepoint\/hormus".*nearest is chokepoint\/hormuz\./],
    [{ ids: "risk/SD/death" }, /nearest is risk\/SD\/deaths\./],
    [{ ids: "cable/clion1" }, /nearest is cable\/c-lion1\./],
    [{ ids: "events/earthquake/ZZ" }, /no series "events\/earthquake\/ZZ"/],
    [{ ids: "computed:risk" }, /no series/],
    [{ ids: "risk/SD" }, /more than 20000 points/],
  ]) {
    expect(await api.call(GET, fields)).toMatchObject({
      status: 400,
      body: { message: expect.stringMatching(message) },
    });
  }
  expect(pairsOf(await api.ok(GET, { ids: "risk/SD", step: "DAY", start: NOW - DAY }))).toHaveLength(1);
});
