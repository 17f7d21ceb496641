// What every backend that keeps history must do.
import fc from "fast-check";
import { expect } from "vitest";
import { Event_Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { removeOldHistory } from "../../src/ingest/retention.js";
import { WriteConflict } from "../../src/store/error.js";
import { DAY, HOUR, MINUTE, NOW } from "../support/api.js";
import { ALL_TIME, commit, cover, found, labelsOf, write } from "../support/history.js";
import { conformance } from "../support/stores.js";

const suite = (subject, tests) => conformance(subject, tests, { except: ["Redis"] });
const spans = async ({ history }, asOfMs) =>
  (await history.events.coveredPeriods(["s"], ALL_TIME, asOfMs)).map(({ startMs, endMs }) => [startMs, endMs]);
const assess = ({ history }, value, points = []) =>
  history.series.record({ assessment: { name: "risk", bytes: Uint8Array.of(value) }, points });

/** Lets time pass as on a running server, which writes more often than this. */
async function run(store, clock, days) {
  for (let step = 0; step < days * 8; step++) {
    clock.advance({ hours: 3 });
    await commit(store);
  }
}

suite("events", (it) => {
  it("revisions are appended, and found by their own or a related id", async ({ store, other, clock }) => {
    await commit(store, write("a", { geometry: '{"é":1}' }), write("b", { source: "other source" }));
    clock.advance({ minutes: 1 });
    await commit(other, write("a", { after: 1, relatedIds: ["x"] }), write("a", { after: 2, relatedIds: ["x"] }));
    const { events } = store.history;

    expect(labelsOf(await events.changesAfter(1, 2))).toEqual(["b1", "a2"]);
    expect([await events.lastSequence(), await events.lastSequence(NOW), await events.lastSequence(1)]).toEqual([
      4, 2, 0,
    ]);
    const latest = await events.latest(["x", "b", "unknown"]);
    expect([...latest.keys()].sort()).toEqual(["b", "x"]);
    expect(latest.get("x")).toMatchObject({
      event: { id: "a", revision: 3, firstSeenAt: BigInt(NOW), recordedAt: BigInt(NOW + MINUTE) },
      hasGeometry: false,
    });
    expect(labelsOf(await events.revisionsOf("x"))).toEqual(["a1", "a2", "a3"]);
    expect(await events.revisionsOf("x", NOW)).toEqual([]);
    expect(await events.revisionsOf("a", NOW)).toMatchObject([{ event: { geometry: "" }, hasGeometry: true }]);
    expect([...(await events.geometriesOf([1, 2]))]).toEqual([[1, '{"é":1}']]);
    expect(await events.ofSource("other source", ALL_TIME)).toMatchObject([{ source: "other source", sequence: 2 }]);
  });

  it("of two writers of one revision, one changes nothing, and no reader sees its part", async ({ store, other }) => {
    const [first, second, seen] = await Promise.allSettled([
      commit(store, write("a")),
      other.history.events.commit({
        events: [write("b"), write("b", { after: 1 }), write("a")],
        covered: [{ source: "s", ...ALL_TIME }],
      }),
      found(other),
    ]);
    const isFirst = first.status === "fulfilled";
    expect((isFirst ? second : first).reason).toBeInstanceOf(WriteConflict);
    expect(await found(store)).toEqual(isFirst ? ["a1"] : ["a1", "b2"]);
    expect(await spans(store)).toHaveLength(isFirst ? 0 : 1);
    expect(await found(store)).toEqual(expect.arrayContaining(seen.value));
  });

  it("a writer that lost its lease is refused until it takes the lease again", async ({ store, other, clock }) => {
    const as = ({ history }, holder, id) =>
      history.events.commit({ events: [write(id)], covered: [] }, { name: "l", holder });
    await store.leases.take("l", "old", 5);
    await as(store, "old", "a");
    clock.advance({ ms: 5 });
    await expect.poll(() => other.leases.take("l", "new", MINUTE), { timeout: MINUTE }).toBe(true);
    await expect(as(store, "old", "c")).rejects.toBeInstanceOf(WriteConflict);
    await as(other, "new", "b");
    await expect(as(store, "old", "c")).rejects.toBeInstanceOf(WriteConflict);
    await other.leases.release("l", "new");
    await expect(store.history.series.record({ points: [] }, { name: "l", holder: "old" })).rejects.toThrow(
      "taken over",
    );
    await store.leases.take("l", "old", MINUTE);
    await as(store, "old", "d");
    expect(await found(other)).toEqual(["a1", "b1", "d1"]);
  });

  it("searches and counts agree with a scan, now and as of any time", async ({ store, clock }) => {
    const pick = fc.constantFrom;
    const some = (...values) => fc.subarray(values, { minLength: 1 });
    const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
    const time = fc.integer({ min: -40, max: 0 }).map((days) => NOW + days * DAY);
    const box = fc
      .tuple(pick(-90, -3, 0, 0.5, 2, 88), pick(-180, -2, 0, 1.5, 177, 179.5), pick(0, 0, 1, 4, 30, 170))
      .map(([south, west, size]) => {
        const east = west + size > 180 ? west + size - 360 : west + size;
        return { south, north: Math.min(90, south + size), west, east };
      });
    const revision = fc.record({
      at: time,
      lastsMs: pick(0, HOUR, HOUR + 1, 2 * DAY, 3 * DAY, 32 * DAY, 33 * DAY, Infinity),
      kind: pick(1, 2, 18),
      severity: pick(0, 1, 2, 4),
      confidence: pick(1, 2, 3),
      countries: fc.subarray(["SD", "SS", "US"]),
      bounds: fc.array(box, { maxLength: 2 }),
    });
    const log = [];
    const steps = fc.tuple(fc.nat(59), revision, pick(1, 1, 1, HOUR, 3 * DAY), fc.nat(9));
    for (const [number, fields, passMs, luck] of fc.sample(steps, { seed: 1, numRuns: 200 })) {
      clock.advance({ ms: passMs });
      const id = `e${number}-`;
      const after = log.filter((entry) => entry.id === id).length;
      await commit(store, write(id, { ...fields, after, ...(luck === 0 && { status: Event_Status.RETRACTED }) }));
      log.push({ ...fields, id, label: id + (after + 1), recordedAt: clock.now(), isRetracted: luck === 0 });
    }

    const holds = ({ west, east }, lon) => (west <= east ? west <= lon && lon <= east : lon >= west || lon <= east);
    const touch = (a, b) => a.south <= b.north && b.south <= a.north && (holds(a, b.west) || holds(b, a.west));
    const queries = fc.record({
      period: fc.tuple(time, pick(0, DAY, 50 * DAY)).map(([startMs, ms]) => ({ startMs, endMs: startMs + ms })),
      asOfMs: maybe(pick(...log.map(({ recordedAt }) => recordedAt))),
      kinds: maybe(some(1, 2, 18)),
      minSeverity: maybe(pick(1, 2)),
      minConfidence: maybe(pick(1, 2)),
      countries: maybe(some("SD", "SS", "US")),
      boxes: maybe(fc.array(box, { minLength: 1, maxLength: 2 })),
    });
    let total = 0;
    for (const query of fc.sample(queries, { seed: 2, numRuns: 150 })) {
      const { period, asOfMs = Infinity, kinds, minSeverity = 1, minConfidence = 1, countries, boxes } = query;
      const known = new Map(log.filter(({ recordedAt }) => recordedAt <= asOfMs).map((each) => [each.id, each]));
      const passing = [...known.values()]
        .filter((each) => !each.isRetracted && each.at <= period.endMs && each.at + each.lastsMs >= period.startMs)
        .filter((each) => Math.max(1, each.severity) >= minSeverity && each.confidence >= minConfidence)
        .filter((each) => kinds?.includes(each.kind) ?? true)
        .filter((each) => countries?.some((country) => each.countries.includes(country)) ?? true)
        .sort((a, b) => b.at - a.at || (a.id < b.id ? -1 : 1));
      const pages = [];
      for (let after, page; page?.length !== 0; ) {
        page = await store.history.events.find({ ...query, after, limit: 7 });
        pages.push(...page);
        if (page.length < 7) break;
        after = { startedAtMs: Number(page[6].event.startedAt), id: page[6].event.id };
      }
      const labels = labelsOf(pages);
      // With boxes it may keep more than those that touch one.
      const expected = passing.filter(
        ({ label, bounds }) => !boxes || labels.includes(label) || bounds.some((a) => boxes.some((b) => touch(a, b))),
      );
      expect(labels).toEqual(expected.map(({ label }) => label));
      total += labels.length;
      if (boxes) continue;
      const counts = await store.history.events.count(query, DAY, false);
      expect(counts.reduce((sum, { count }) => sum + count, 0)).toBe(passing.length);
    }
    expect(total).toBeGreaterThan(500);
  });

  it("a box leaves out what is elsewhere, and 180 degrees is -180", async ({ store }) => {
    const point = (lat, lon) => [{ south: lat, north: lat, west: lon, east: lon }];
    await commit(store, write("a", { bounds: point(5, -180) }), write("b", { bounds: point(5.9, 179.5) }), write("c"));
    expect(await found(store, { boxes: [{ south: 4, north: 5.5, west: 179, east: 180 }] })).toEqual(["a1"]);
  });

  it("an event is either counted within a box, once, or found as not within it", async ({ store }) => {
    const square = (from, to) => ({ south: from, north: to, west: from, east: to });
    await commit(
      store,
      write("in", { bounds: [square(1.5, 2.5)] }),
      write("over", { bounds: [square(4, 6)] }),
      write("c"),
    );
    const box = square(0, 5);
    expect(await store.history.events.count({ period: ALL_TIME, within: box }, DAY, false)).toMatchObject([
      { count: 1 },
    ]);
    expect(await found(store, { boxes: [box], notWithin: box })).toEqual(["over1"]);
  });

  it("counts go by step, and once in each country", async ({ store }) => {
    await commit(
      store,
      write("before", { at: DAY, lastsMs: Infinity, countries: ["SD", "SS"] }),
      write("a", { at: 10 * DAY + HOUR, countries: ["SD"] }),
      write("b", { at: 11 * DAY, severity: 3 }),
    );
    expect(await store.history.events.count({ period: { startMs: 10 * DAY, endMs: 12 * DAY } }, DAY, true)).toEqual([
      { atMs: 10 * DAY, kind: 1, severity: 0, country: "SD", count: 2 },
      { atMs: 10 * DAY, kind: 1, severity: 0, country: "SS", count: 1 },
      { atMs: 11 * DAY, kind: 1, severity: 3, country: "", count: 1 },
    ]);
  });

  it("more events than one statement counts are each counted once, now and as they were", async ({ store, clock }) => {
    // One a minute for three days, and 2,100 at one moment, which no shorter span can part.
    const steady = Array.from({ length: 4320 }, (_, n) => write(`s${n}`, { at: 10 * DAY + n * MINUTE }));
    const burst = Array.from({ length: 2100 }, (_, n) => write(`b${n}`, { at: 11 * DAY }));
    await commit(store, write("before", { at: DAY, lastsMs: Infinity }), ...steady, ...burst);
    const asOfMs = clock.now();
    clock.advance({ seconds: 1 });
    await commit(store, write("s0", { at: 12 * DAY, after: 1 }));
    const period = { startMs: 10 * DAY, endMs: 400 * DAY };
    const daily = async (query) => (await store.history.events.count(query, DAY, false)).map(({ count }) => count);
    expect(await daily({ period })).toEqual([1440, 3540, 1441]);
    expect(await daily({ period, asOfMs })).toEqual([1441, 3540, 1440]);
  });

  it("covered periods are joined, and are given as they were known", async ({ store, other, clock }) => {
    for (const [startMs, endMs] of [
      [10, 20],
      [15, 30],
      [50, 60],
      [0, 70],
    ]) {
      await cover(store, startMs, endMs);
      await cover(store, 0, 99, "another");
      clock.advance({ minutes: 1 });
    }
    expect(await Promise.all([-1, 0, 1, 2, 3].map((minutes) => spans(other, NOW + minutes * MINUTE)))).toEqual([
      [],
      [[10, 20]],
      [[10, 30]],
      [
        [10, 30],
        [50, 60],
      ],
      [[0, 70]],
    ]);
    expect(await other.history.events.coveredPeriods(["s"], { startMs: 71, endMs: 80 })).toEqual([]);
  });
});

suite("series", (it) => {
  it("assessments have a past, and a point is never overwritten", async ({ store, other, clock }) => {
    const point = (series, atMs, value) => ({ series, atMs, value });
    await assess(store, 1, [point("b", 10, 0.5), point("b", 19, 2), point("a", 25, 0)]);
    clock.advance({ minutes: 1 });
    await assess(store, 2, [point("b", 10, 9), point("b", 20, 3)]);
    const { series } = other.history;

    expect(await series.assessment("risk", NOW + 1)).toEqual({
      name: "risk",
      recordedAtMs: NOW,
      bytes: Uint8Array.of(1),
    });
    expect([...(await series.assessment("risk")).bytes]).toEqual([2]);
    expect([await series.assessment("risk", NOW - 1), await series.earliest("none")]).toEqual([undefined, undefined]);
    expect(await series.earliest("risk")).toBe(NOW);
    expect(await series.list()).toEqual([
      { series: "a", startMs: 25, endMs: 25 },
      { series: "b", startMs: 10, endMs: 20 },
    ]);
    expect(await series.points(["b", "a"], ALL_TIME, undefined, 2)).toEqual([point("a", 25, 0), point("b", 10, 0.5)]);
    expect(await series.points(["b"], ALL_TIME, 10, 9)).toEqual([point("b", 19, 2), point("b", 20, 3)]);
  });
});

suite("history and the clock", (it) => {
  it("nothing is recorded at a sealed time, by any process", async ({ store, other }) => {
    await commit(store, write("a"));
    await store.history.seal(NOW);
    await commit(other, write("b"));
    expect([await found(store, { asOfMs: NOW }), await found(store, { asOfMs: NOW + 1 })]).toEqual([
      ["a1"],
      ["a1", "b1"],
    ]);
  });

  it("a clock that is set back changes no answer, even after downtime", async ({ store, clock }) => {
    await commit(store, write("a"));
    clock.advance({ days: 30 });
    await commit(store, write("b"));
    for (const [id, days] of [
      ["c", -2],
      ["d", -365],
    ]) {
      clock.advance({ days });
      await commit(store, write(id));
    }
    expect(await found(store, { asOfMs: NOW + 30 * DAY - 1 })).toEqual(["a1"]);
    expect(await found(store, { asOfMs: NOW + 30 * DAY })).toEqual(["a1", "b1", "c1", "d1"]);
  });

  it("a year ahead and back loses nothing, and the present is seen again", async ({ store, other, clock }) => {
    await commit(store, write("a"), write("old", { at: NOW - 5 * DAY }));
    await cover(store, NOW - HOUR, NOW);
    clock.advance({ days: 365 });
    await commit(store, write("a", { after: 1 }), write("b"));
    await cover(store, NOW, clock.now());
    await assess(store, 1, [{ series: "x", atMs: clock.now(), value: 1 }]);
    await store.history.seal(clock.now());
    await run(store, clock, 1);
    await removeOldHistory(store.history, 2);
    clock.advance({ days: -365 });
    await other.history.seal(clock.now());
    await commit(other, write("c"));

    expect(await found(store, { asOfMs: NOW + DAY })).toEqual(["a1", "old1"]);
    clock.advance({ seconds: 1 });
    expect(await found(store, { asOfMs: clock.now() })).toEqual(["a2", "b1", "c1", "old1"]);
    const times = (await store.history.events.changesAfter(0, 9)).map(({ event }) => Number(event.recordedAt) - NOW);
    expect(times).toEqual([0, 0, DAY + 1, DAY + 1, DAY + 1]);
    expect((await store.history.series.assessment("risk", clock.now())).recordedAtMs).toBe(NOW + DAY + 1);
    expect([await spans(store), await store.history.series.list()]).toEqual([[[NOW - HOUR, NOW]], []]);
  });

  it("downtime counts towards retention only after 30 days of running", async ({ store, clock }) => {
    await commit(store);
    clock.advance({ days: 100 });
    expect(await store.history.trustedNow()).toBe(NOW);
    await run(store, clock, 29);
    expect(await store.history.trustedNow()).toBe(NOW + 29 * DAY);
    await run(store, clock, 1);
    expect(await store.history.trustedNow()).toBe(NOW + 130 * DAY);
  });

  it("retention removes what ended and was recorded long ago, and nothing else", async ({ store, clock }) => {
    const { events, series } = store.history;
    const many = Array.from({ length: 600 }, (_, index) => write(`old${index}`, { geometry: "{}" }));
    await commit(store, ...many, write("active", { lastsMs: Infinity }), write("long", { lastsMs: 2 * DAY }));
    await cover(store, NOW - DAY, NOW);
    await assess(store, 1, [{ series: "x", atMs: NOW, value: 1 }]);
    await assess(store, 2);
    await run(store, clock, 3);
    await cover(store, NOW, clock.now());
    await commit(store, write("backfilled", { at: NOW - 900 * DAY }));
    await cover(store, NOW - 901 * DAY, NOW - 899 * DAY);

    await removeOldHistory(store.history, 0);
    expect(await found(store)).toHaveLength(603);
    await removeOldHistory(store.history, 2);
    expect(await found(store)).toEqual(["active1", "long1", "backfilled1"]);
    expect(await spans(store)).toEqual([
      [NOW - 901 * DAY, NOW - 899 * DAY],
      [NOW + DAY, NOW + 3 * DAY],
    ]);
    expect([(await events.geometriesOf([1])).size, await events.lastSequence(), await series.list()]).toEqual([
      0,
      603,
      [],
    ]);
    expect([...(await series.assessment("risk", NOW + DAY)).bytes]).toEqual([2]);

    await run(store, clock, 3);
    await removeOldHistory(store.history, 2);
    expect([await found(store), await spans(store)]).toEqual([["active1"], []]);
  });
});
