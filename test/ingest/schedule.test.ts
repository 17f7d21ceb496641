import { describe, expect, test, vi } from "vitest";
import { Source_State as State } from "../../gen/worldmon/core/v1/types_pb.js";
import { allDomains } from "../../src/app.js";
import { defineFeed } from "../../src/feeds/feed.js";
import { backfillSource } from "../../src/ingest/backfill.js";
import { missingSteps } from "../../src/ingest/periods.js";
import { modisFires } from "../../src/providers/nasa-firms/index.js";
import { allPages, backgroundContext } from "../../src/request/background.js";
import { pageSorted } from "../../src/request/pages.js";
import { DAY, HOUR, MINUTE, NOW, startApi, temporaryDirectory, testClock } from "../support/api.js";
import { archive, fakeSource, instant, ongoing, startIngesting } from "../support/ingestion.js";
import { answerFromSamples } from "../support/samples.js";

describe("covered periods", () => {
  test("a first start fetches the catch-up, and a start after downtime what it missed of it", async () => {
    const records = [instant("a-old", NOW - 8 * DAY), instant("a-1", NOW - 6 * DAY), instant("a-2", NOW + DAY)];
    const a = fakeSource("a", { archive: archive(7 * DAY), records });
    const { ask, log, covered } = await startIngesting([a]);
    await ask({});
    expect(await covered(a)).toEqual([[NOW - 7 * DAY, NOW]]);
    await ask({ days: 3 });
    expect(await log()).toEqual(["a-1 1 ENDED a-1", "a-2 1 ENDED a-2"]);
    await ask({ days: 10 });
    expect(await covered(a)).toEqual([
      [NOW - 7 * DAY, NOW + 3 * DAY],
      [NOW + 6 * DAY, NOW + 13 * DAY],
    ]);
  });

  test("a large reply whose recording is cut short covers nothing, and the next run records the rest", async () => {
    const a = fakeSource("a", { records: Array.from({ length: 600 }, (_, index) => instant(`a-${index}`)) });
    const { ask, log, covered, events } = await startIngesting([a]);
    const { commit } = events;
    vi.spyOn(events, "commit").mockImplementationOnce(commit).mockRejectedValueOnce(new Error("the disk is full"));
    expect(await ask({})).toMatchObject([{ state: State.UNAVAILABLE }]);
    expect(await covered(a)).toEqual([]);
    await ask();
    expect(await log()).toEqual(a.records.map(({ id }) => `${id} 1 ENDED ${id}`));
    expect(await covered(a)).toEqual([[NOW + MINUTE - DAY, NOW + MINUTE]]);
  });

  test("with no archive, an outage and downtime leave gaps", async () => {
    const a = fakeSource("a", { lookBackMs: 0 });
    const { ask, covered } = await startIngesting([a]);
    for (a.isDown of [false, false, true, false, false]) await ask();
    await ask({ minutes: 10 });
    const minutes = (await covered(a)).map((period) => period.map((ms) => (ms - NOW) / MINUTE));
    expect(minutes).toEqual([
      [1, 2],
      [4, 5],
      [15, 15],
    ]);
  });
});

describe("on demand", () => {
  test("questions share a run, and none is made before it is due", async () => {
    const a = fakeSource("a");
    const { ask } = await startIngesting([a]);
    await Promise.all([ask({}), ask({})]);
    expect(await ask({ seconds: 59 })).toMatchObject([{ provider: "a", state: State.FRESH, fetchedAt: BigInt(NOW) }]);
    expect(a.periods).toHaveLength(1);
  });

  test("a source that hangs is reported as loading, and holds up no other", async () => {
    const { promise, resolve } = deferred();
    const [a, b] = [fakeSource("a", { read: () => promise }), fakeSource("b", { records: [instant("b-1")] })];
    const { ask, log } = await startIngesting([a, b], { timing: { coldWaitMs: 50 } });
    expect((await ask())[0]).toMatchObject({ state: State.UNAVAILABLE, note: "still loading." });
    await expect.poll(log).toEqual(["b-1 1 ENDED b-1"]);
    resolve([]);
  });
});

describe("in the background", () => {
  const withJob = (job) => [{ ...allDomains[0], jobs: () => [job] }];

  test("two processes share sources and jobs, and each hears of the other's changes", async () => {
    const a = fakeSource("a", { records: [instant("a-1")] });
    const run = vi.fn().mockRejectedValueOnce(new Error("a fault"));
    const options = { clock: testClock(), dataDir: temporaryDirectory(), ingest: true, timing: { watchTickMs: 20 } };
    const domains = withJob({ id: "scores", everyMs: 2 * MINUTE, run });
    const both = [
      await startIngesting([a], { ...options, domains }),
      await startIngesting([a], { ...options, domains }),
    ];
    const runDue = () => Promise.all(both.map(({ app }) => app.ingestion.runDue()));
    await runDue();
    const heard = both.map(() => vi.fn());
    for (const [index, { app }] of both.entries()) app.ingestion.onChange(heard[index]);
    await expect.poll(() => heard.map(({ mock }) => mock.calls.length)).toEqual([1, 1]);
    a.records = [instant("a-1"), instant("a-2")];
    for (let minute = 0; minute < 2; minute++) {
      options.clock.advance({ minutes: 1 });
      await runDue();
      await runDue();
    }
    await expect.poll(() => heard.map(({ mock }) => mock.calls.length)).toEqual([2, 2]);
    expect([a.periods.length, run.mock.calls.length]).toEqual([3, 2]);
    expect(await both[1].log()).toEqual(["a-1 1 ENDED a-1", "a-2 1 ENDED a-2"]);
  });

  test.each([
    ["All", 1],
    ["earthquake, Severe-Weather", 1],
    ["WILDFIRE", 0],
    ["OFF", 0],
  ])("WORLDMON_INGEST=%s makes %i reads", async (value, reads) => {
    const a = fakeSource("a");
    const { app, ask } = await startIngesting([a], { ingest: true, domains: [], env: { WORLDMON_INGEST: value } });
    await app.ingestion.runDue();
    expect(a.periods).toHaveLength(reads);
    await ask({});
    expect(a.periods).toHaveLength(1);
  });

  test("WORLDMON_INGEST names a kind that it does not know", async () => {
    await expect(startApi({ env: { WORLDMON_INGEST: "earthquakes" } })).rejects.toThrow(
      /WORLDMON_INGEST.*"earthquakes" is not a kind.*EARTHQUAKE/,
    );
  });
});

test("ingestion stops at half of a quota, and callers get the rest", async () => {
  const { app, upstream } = await startApi();
  upstream.answer("quota.example", { body: "" });
  const endpoint = { id: "only", baseUrl: "https://quota.example/" };
  const feed = defineFeed({
    id: "a/feed",
    provider: { ...fakeSource("a").provider, quotas: () => [{ calls: 4, perMs: DAY }] },
    freshForMs: () => HOUR,
    load: (_, io) => io.fetch({ endpoint }, async () => ({ value: 1, read: 1 })),
  });
  const readings = [];
  for (const key of [1, 2, 3]) readings.push(await backgroundContext(app).read(feed, key));
  expect(readings.map(({ value }) => value)).toEqual([1, 1, undefined]);
  expect(readings[2].failure.message).toBe("ingestion's share of our quota is spent until 2026-10-15T00:00:00Z");
  expect((await app.feeds.read(feed, 3)).snapshot.value).toBe(1);
});

test("a file of fires that has not changed is not downloaded again", async () => {
  const { app, upstream, clock } = await startApi();
  const modified = "Wed, 14 Oct 2026 12:00:00 GMT";
  upstream.answer("_Global_", (request) =>
    request.headers["if-modified-since"] === modified
      ? { status: 304 }
      : { ...answerFromSamples(request), headers: { "last-modified": modified } },
  );
  const first = await backgroundContext(app).read(modisFires, "24h");
  clock.advance({ hours: 1 });
  const second = await backgroundContext(app).read(modisFires, "24h");
  expect(upstream.requests.map(({ headers }) => headers["if-modified-since"])).toEqual([undefined, modified]);
  expect(second).toMatchObject({ failure: undefined, fetchedAtMs: NOW + HOUR });
  expect(second.value).toBe(first.value);
});

test("allPages walks to the end", async () => {
  const { app } = await startApi();
  const numbers = Array.from({ length: 25_000 }, (_, index) => index);
  const page = async (context) => pageSorted(context, numbers, (number) => [number, ""]);
  expect(await allPages(backgroundContext(app), page)).toEqual(numbers);
});

test("a backfill marks its events, stops when the provider is down, and resumes", async () => {
  const midnight = NOW - (NOW % DAY);
  const a = fakeSource("a", {
    archive: archive(),
    records: [instant("a-1", midnight - 9.5 * DAY), instant("a-2", midnight - 1.5 * DAY)],
  });
  const { app, kind, events } = await startIngesting([a]);
  const backfill = async (onStep) => {
    const steps = await missingSteps(events, a, { startMs: midnight - 10 * DAY, endMs: midnight - 1 }, NOW);
    return backfillSource(app.ingestion.ingester, { kind, source: a, steps }, { onStep });
  };
  const stopped = await backfill(() => Object.assign(a, { isDown: a.periods.length >= 2 }));
  expect(stopped).toEqual({ revisions: 1, missing: 8, cause: "answered 500." });
  expect(a.periods).toHaveLength(5);
  Object.assign(a, { isDown: false, periods: [] });
  expect(await backfill(() => undefined)).toEqual({ revisions: 1, missing: 0 });
  expect(a.periods).toHaveLength(8);
  const recorded = (await events.changesAfter(0, 10)).map(({ event }) => [
    event.id,
    event.backfilled,
    event.firstSeenAt,
  ]);
  expect(recorded).toEqual(["a-1", "a-2"].map((id) => [id, true, BigInt(NOW)]));
});

test.each([365, -365])("a clock that is wrong by %i days for a while loses and doubles nothing", async (days) => {
  const a = fakeSource("a", { archive: archive(7 * DAY), records: [instant("a-1")] });
  const b = fakeSource("b", {
    whenAbsent: "ended",
    lookBackMs: 0,
    records: [ongoing("b-1", { startedAt: BigInt(NOW - DAY) })],
  });
  const { ask, log } = await startIngesting([a, b]);
  await ask();
  await ask({ days });
  a.records = [instant("a-1", NOW - HOUR, { title: "revised" }), instant("a-2", NOW)];
  await ask({ days: -days, minutes: 2 });
  expect(await log()).toEqual(["a-1 1 ENDED a-1", "b-1 1 ACTIVE b-1", "a-1 2 ENDED revised", "a-2 1 ENDED a-2"]);
});

function deferred() {
  let resolve;
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
