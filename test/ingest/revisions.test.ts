import { describe, expect, test } from "vitest";
import { Source_State as State } from "../../gen/worldmon/core/v1/types_pb.js";
import { Event_TimePrecision, Event_Status as Status } from "../../gen/worldmon/events/v1/event_pb.js";
import { Failure } from "../../src/upstream/failure.js";
import { DAY, HOUR, MINUTE, NOW } from "../support/api.js";
import { archive, fakeSource, instant, ongoing, startIngesting } from "../support/ingestion.js";

const line = (east) =>
  JSON.stringify({
    type: "LineString",
    coordinates: [
      [0, 0],
      [east, 1],
    ],
  });

describe("revisions", () => {
  test("rise only when the content or the shape changes", async () => {
    const a = fakeSource("a");
    const { ask, log } = await startIngesting([a]);
    for (const fields of [
      {},
      {},
      { title: "new" },
      { title: "new", geometry: line(1) },
      { title: "new", geometry: line(1) },
      { title: "new", geometry: line(2) },
    ]) {
      a.records = [instant("a-1", NOW - HOUR, fields)];
      await ask();
    }
    expect(await log()).toEqual(["a-1 1 ENDED a-1", "a-1 2 ENDED new", "a-1 3 ENDED new", "a-1 4 ENDED new"]);
  });

  test("a record that a reply repeats, or that takes a new id, is one event", async () => {
    const a = fakeSource("a", { records: [instant("a-1"), instant("a-1")] });
    const { ask, log } = await startIngesting([a]);
    await ask();
    a.records = [instant("a-2", NOW - HOUR, { relatedIds: ["a-1"] })];
    await ask();
    await ask();
    expect(await log()).toEqual(["a-1 1 ENDED a-1", "a-1 2 ENDED a-2"]);
  });

  test("a start that is only the time of the report stays at the first report", async () => {
    const a = fakeSource("a");
    const { ask, log } = await startIngesting([a]);
    for (const atMs of [NOW, NOW + MINUTE]) {
      a.records = [ongoing("a-1", { startedAt: BigInt(atMs), timePrecision: Event_TimePrecision.REPORTED })];
      await ask();
    }
    expect(await log()).toEqual(["a-1 1 ACTIVE a-1"]);
  });

  test("a shape that cannot be read costs only that shape", async () => {
    const a = fakeSource("a", { records: [instant("a-1", NOW - HOUR, { geometry: "{" }), instant("a-2")] });
    const { ask, log } = await startIngesting([a]);
    await ask();
    await ask();
    expect(await log()).toEqual(["a-1 1 ENDED a-1", "a-2 1 ENDED a-2"]);
  });

  test("a reply from before the last revision changes nothing", async () => {
    const a = fakeSource("a", { records: [instant("a-1"), instant("a-2")] });
    const { ask, log } = await startIngesting([a]);
    await ask();
    Object.assign(a, { records: [instant("a-1", NOW - HOUR, { title: "older" })], ageMs: 5 * MINUTE });
    await ask();
    expect(await log()).toEqual(["a-1 1 ENDED a-1", "a-2 1 ENDED a-2"]);
  });
});

describe("absence", () => {
  test("retracts an event, and its return revises it", async () => {
    const a = fakeSource("a");
    const { ask, log } = await startIngesting([a]);
    for (a.records of [[instant("a-1")], [], [], [instant("a-1")]]) await ask();
    expect(await log()).toEqual(["a-1 1 ENDED a-1", "a-1 2 RETRACTED a-1", "a-1 3 ENDED a-1"]);
  });

  test("ends an active event at the time of the reply, once", async () => {
    const a = fakeSource("a", { whenAbsent: "ended", lookBackMs: 0 });
    const { ask, events, log } = await startIngesting([a]);
    for (a.records of [[ongoing("a-1")], [], []]) await ask();
    expect(await log()).toEqual(["a-1 1 ACTIVE a-1", "a-1 2 ENDED a-1"]);
    expect((await events.latest(["a-1"])).get("a-1").event.endedAt).toBe(BigInt(NOW + 2 * MINUTE));
  });

  test.each([
    ["an outage", { isDown: true }],
    ["a stale copy", { contribution: { failure: new Failure("timeout", "timed out") } }],
    ["a partial reply", { contribution: { partial: "cut" } }],
    ["frozen content", { contribution: { outdated: "a week old" } }],
    ["a mapping that throws", { read: () => Promise.reject(new TypeError("a fault")) }],
  ])("in %s retracts nothing and covers nothing", async (_, fault) => {
    const a = fakeSource("a", { records: [instant("a-1")] });
    const { ask, log, covered } = await startIngesting([a]);
    await ask({});
    Object.assign(a, { records: [] }, fault);
    const [{ state }] = await ask();
    expect([State.STALE, State.PARTIAL]).toContain(state);
    expect(await log()).toEqual(["a-1 1 ENDED a-1"]);
    expect(await covered(a)).toEqual([[NOW - DAY, NOW]]);
  });

  test.each([
    ["some records were unreadable", { contribution: { hasUnreadableRecords: true } }, { minutes: 1 }],
    ["the source keeps what it drops", { whenAbsent: "unchanged" }, { minutes: 1 }],
    ["the event is before the period", {}, { days: 1 }],
  ])("says nothing when %s", async (_, change, passed) => {
    const a = fakeSource("a", { records: [instant("a-1")], archive: archive() });
    const { ask, log } = await startIngesting([a]);
    await ask();
    Object.assign(a, { records: [] }, change);
    await ask(passed);
    expect(await log()).toEqual(["a-1 1 ENDED a-1"]);
  });
});

describe("merging", () => {
  const [first, second] = [instant("a-1"), instant("b-1", NOW - HOUR + 3000)];
  async function merged(options = {}, records = [first, second]) {
    const [a, b] = ["a", "b"].map((id, index) => fakeSource(id, { records: [records[index]], ...options }));
    const server = await startIngesting([a, b]);
    await server.ask();
    return { ...server, a, b, log: async () => (await server.log()).slice(2) };
  }

  test("the event keeps its first id, and follows the best source without flapping", async () => {
    const [a, b] = [fakeSource("a"), fakeSource("b", { records: [second] })];
    const { ask, log, events } = await startIngesting([a, b]);
    await ask();
    a.records = [first];
    for (a.isDown of [false, true, false, true]) await ask();
    expect(await log()).toEqual(["b-1 1 ENDED b-1", "b-1 2 ENDED a-1"]);
    expect((await events.latest(["a-1"])).get("a-1").event).toMatchObject({ provider: "a", relatedIds: ["a-1"] });
  });

  test("in a swarm each record joins the closest, and one provider's records stay apart", async () => {
    const at = (id, seconds) => instant(id, NOW - HOUR + seconds * 1000);
    const a = fakeSource("a", { records: [at("a-1", 0), at("a-2", 6)] });
    const b = fakeSource("b", { records: [at("b-2", 5), at("b-3", 9), at("b-1", 1)] });
    const { ask, events } = await startIngesting([a, b]);
    await ask();
    const found = await events.latest(["b-1", "b-2", "b-3"]);
    expect(["b-1", "b-2", "b-3"].map((id) => found.get(id).event.id)).toEqual(["a-1", "a-2", "b-3"]);
  });

  test.each([[[]], [[{ ...first, status: Status.RETRACTED }]]])(
    "it is retracted only when every provider has dropped it",
    async (dropped) => {
      const { a, b, ask, log } = await merged();
      a.records = dropped;
      await ask();
      await ask();
      expect(await log()).toEqual(["a-1 3 ENDED b-1"]);
      b.records = [];
      await ask();
      await ask();
      expect(await log()).toEqual(["a-1 3 ENDED b-1", "a-1 4 RETRACTED b-1"]);
    },
  );

  test("it is left alone while the other provider cannot be asked, or when only that one drops it", async () => {
    const { a, b, ask, log } = await merged();
    b.records = [];
    await ask();
    [a.records, b.isDown] = [[], true];
    await ask();
    expect(await log()).toEqual([]);
  });

  test("a provider that replaces its record does not double the event", async () => {
    const { a, ask, log } = await merged();
    a.records = [instant("a-9")];
    await ask();
    expect(await log()).toEqual(["a-1 3 ENDED a-9"]);
  });

  test("a lesser source does not reopen what the best still reports as ended, but does once that drops it", async () => {
    const { a, ask, log } = await merged({ whenAbsent: "ended" }, [ongoing("a-1"), ongoing("b-1")]);
    a.records = [ongoing("a-1", { endedAt: BigInt(NOW) })];
    await ask();
    await ask();
    expect(await log()).toEqual(["a-1 3 ENDED a-1"]);
    a.records = [];
    await ask();
    await ask();
    expect(await log()).toEqual(["a-1 3 ENDED a-1", "a-1 4 ACTIVE b-1"]);
  });

  test("two events that a correction shows to be one are joined", async () => {
    const [a, b] = [
      fakeSource("a", { records: [first] }),
      fakeSource("b", { records: [instant("b-1", NOW - HOUR + 30_000)] }),
    ];
    const { ask, log, events } = await startIngesting([a, b]);
    await ask();
    b.records = [second];
    await ask();
    await ask();
    expect((await log()).slice(2).sort()).toEqual(["a-1 2 ENDED a-1", "b-1 2 RETRACTED b-1"]);
    expect((await events.latest(["a-1"])).get("a-1").event.relatedIds).toEqual(["b-1"]);
    a.records = [];
    await ask();
    await ask();
    expect((await log()).slice(4)).toEqual(["a-1 3 ENDED b-1"]);
  });
});
