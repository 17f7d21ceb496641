import { describe, expect, test } from "vitest";
import {
  Event_Confidence,
  Event_LocationPrecision,
  Event_Kind as Kind,
  Event_Severity as Severity,
  Event_Status as Status,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { BoxIndex } from "../../src/geo/box-index.js";
import { FORMULA_VERSION } from "../../src/models/risk-formula.js";
import { Matcher } from "../../src/services/alerts/matching.js";
import { alerts as domain } from "../../src/services/index.js";
import { ALERTS, PREVIEW, startAlerts, UPDATE, webhook, withAlerts } from "../support/alerts.js";
import { DAY, HOUR, MINUTE, NOW } from "../support/api.js";
import { eventAt, square } from "../support/events.js";
import { archive, fakeSource, instant, startIngesting } from "../support/ingestion.js";

// A degree of a great circle is 111.195 km.
const WEST = { name: "West", lat: 0, lon: 0, radius_km: 250 };
const EAST = { name: "East", lat: 0, lon: 3, radius_km: 250 };
const quake = (id, fields) => eventAt(id, { at: NOW, where: [0, -1], title: id, ...fields });
const summary = (alerts) => alerts.map(({ type, event }) => `${type} ${event.id}`);

describe("events", () => {
  test("one alert names each site and its distance, nearest first", async () => {
    const { watch, record, raised } = await startAlerts();
    const { id } = await watch({ sites: [WEST, EAST, { name: "Far", lat: 40, lon: 40 }], channels: [webhook()] });
    await record(quake("near", { where: [0, 2] }), quake("far", { where: [0, 6] }));
    expect(await raised()).toMatchObject([
      {
        type: "EVENT_MATCHED",
        watchlist_id: id,
        sample: false,
        event: { id: "near" },
        sites: [
          { name: "East", distance_km: 111.195 },
          { name: "West", distance_km: 222.39 },
        ],
        deliveries: [{ state: "PENDING", attempts: 0 }],
      },
    ]);
    expect(await raised()).toEqual([]);
  });

  test("another comes only for more severity, a further site, a retraction or a return, as a preview says too", async () => {
    const { watch, record, raised, ok } = await startAlerts();
    const { id } = await watch({ sites: [WEST, EAST] });
    const steps = [
      [{ severity: Severity.MODERATE }, "EVENT_MATCHED"],
      [{ severity: Severity.MODERATE, title: "reworded" }],
      [{ severity: Severity.MINOR }],
      [{ severity: Severity.MODERATE }],
      [{ severity: Severity.SEVERE }, "EVENT_ESCALATED"],
      [{ where: [0, 2] }, "EVENT_SPREAD"],
      [{ where: [50, 50] }],
      [{ where: [0, 2], severity: Severity.SEVERE }],
      [{ status: Status.RETRACTED }, "EVENT_RETRACTED"],
      [{ status: Status.RETRACTED, title: "reworded" }],
      [{}, "EVENT_MATCHED"],
    ];
    for (const [after, [fields, type]] of steps.entries()) {
      await record(quake("a", { after, ...fields }));
      const alerts = await raised();
      expect(summary(alerts), `step ${after}`).toEqual(type ? [`${type} a`] : []);
      if (type === "EVENT_SPREAD") expect(alerts[0].sites.map(({ is_new }) => is_new)).toEqual([true, false]);
    }
    const { alerts } = await ok(PREVIEW, { watchlist_id: id });
    expect(alerts.map(({ type }) => type).reverse()).toEqual(steps.flatMap(([, type]) => type ?? []));
  });

  test("revisions in one batch are judged in order", async () => {
    const { watch, record, raised } = await startAlerts();
    await watch({ sites: [WEST] });
    for (const [after, severity] of [Severity.SEVERE, Severity.MINOR, Severity.SEVERE, Severity.EXTREME].entries())
      await record(quake("a", { after, severity }));
    expect(summary(await raised())).toEqual(["EVENT_MATCHED a", "EVENT_ESCALATED a"]);
  });

  test("kinds, severity and confidence select, and without sites kinds are watched anywhere", async () => {
    const { watch, record, raised } = await startAlerts();
    await watch({ kinds: ["earthquake"], min_severity: "MODERATE" });
    await watch({ name: "Nothing" });
    const severity = Severity.MODERATE;
    await record(
      quake("wanted", { severity }),
      quake("ungraded"),
      quake("flood", { severity, kind: Kind.FLOOD }),
      quake("doubtful", { severity, confidence: Event_Confidence.LOW }),
      quake("backfilled", { severity, backfilled: true }),
    );
    await record(quake("ungraded", { after: 1, severity }));
    expect(summary(await raised())).toEqual(["EVENT_MATCHED wanted", "EVENT_MATCHED ungraded"]);
  });

  test("what was known before a watchlist or a site stays silent until it gets worse", async () => {
    const { watch, record, raised, ok } = await startAlerts();
    await record(quake("known"), quake("withdrawn"), quake("east", { where: [0, 4] }));
    const { id } = await watch({ sites: [WEST] });
    await ok(UPDATE, { id, version: 1, sites: [WEST, EAST] });
    await record(
      quake("known", { after: 1, title: "reworded" }),
      quake("withdrawn", { after: 1, status: Status.RETRACTED }),
      quake("east", { after: 1, where: [0, 4.1] }),
    );
    expect(await raised()).toEqual([]);
    await record(quake("known", { after: 2, severity: Severity.EXTREME }));
    expect(summary(await raised())).toEqual(["EVENT_ESCALATED known"]);
  });

  test("a first start's catch-up is silent, and a late report is not", async () => {
    const source = fakeSource("a", { archive: archive(7 * DAY) });
    const api = withAlerts(await startIngesting([source]));
    await api.watch({ kinds: ["EARTHQUAKE"] });
    const at = (id, atMs) => instant(`a-${id}`, atMs, { confidence: Event_Confidence.HIGH });
    source.records = [at("days", NOW - 3 * DAY), at("hours", NOW - 2 * HOUR), at("now", NOW)];
    await api.ask();
    expect(await api.log()).toHaveLength(3);
    expect(summary(await api.raised())).toEqual(["EVENT_MATCHED a-now"]);
    source.records.push(at("late", NOW - 5 * HOUR));
    await api.ask();
    expect(summary(await api.raised())).toEqual(["EVENT_MATCHED a-late"]);
  });

  test("shapes, countries, lanes and 180 degrees match as they do in a question, and a watchlist is an area", async () => {
    const { watch, record, raised, ids, ok, call } = await startAlerts();
    const lane = '{"type":"LineString","coordinates":[[170,0],[-170,0]]}';
    const { id } = await watch({
      sites: [{ name: "Lane", geometry: lane, radius_km: 120 }, { place: "Sudan" }, { lat: 45, lon: 5 }],
    });
    await record(
      quake("lane", { where: [1, -179.5] }),
      quake("beside", { where: [1.2, 179.5] }),
      quake("named", { where: undefined, countries: ["SD"] }),
      quake("shape", { where: [35, -5], shape: square(30, -10, 20) }),
      quake("national", { where: undefined, countries: ["FR"], nationwide: true }),
      quake("centre", { where: [45, 5], countries: ["FR"], locationPrecision: Event_LocationPrecision.COUNTRY }),
    );
    expect((await raised()).map(({ event, sites: [site] }) => [event.id, site.name, site.distance_km])).toEqual([
      ["lane", "Lane", 111.195],
      ["named", "Sudan", 0],
      ["shape", "45, 5", 0],
      ["national", "45, 5", 0],
    ]);
    expect(await ids({ watchlist_id: id })).toEqual(["lane", "named", "national", "shape"]);
    expect((await ok("events/list-changes", { watchlist_id: id })).changes).toHaveLength(4);
    expect((await ok("events/get-event-counts", { watchlist_id: id })).counts).toMatchObject([{ count: 4 }]);
    expect((await call("events/list-events", { watchlist_id: id, place: "Chad" })).status).toBe(400);
  });

  test("a burst is a digest that holds every alert, and a webhook gets each one", async () => {
    const { watch, record, raised, clock, history } = await startAlerts();
    const { channels } = await watch({ sites: [WEST], channels: [webhook(), { ...webhook("slack"), type: "slack" }] });
    const burst = (from, length) => record(...Array.from({ length }, (_, index) => quake(`q${from + index}`)));
    const take = async ({ id }) => {
      const taken = await history.outbox.take(new Map([[id, 999]]), DAY);
      return taken.map(({ alerts }) => alerts.map(({ event }) => event.id));
    };
    const messages = [];
    for (const [from, length, sizes] of [
      [0, 2, [1, 1]],
      [2, 120, [50, 50, 20]],
      [122, 1, []],
      [123, 2, []],
    ]) {
      await burst(from, length);
      expect(await raised()).toHaveLength(length);
      const taken = await take(channels[1]);
      expect(taken.map((ids) => ids.length)).toEqual(sizes);
      messages.push(...taken);
    }
    clock.advance({ seconds: 30 });
    expect(await take(channels[1])).toEqual([["q122", "q123", "q124"]]);
    expect(messages.flat()).toEqual(Array.from({ length: 122 }, (_, index) => `q${index}`));
    expect(await take(channels[0])).toHaveLength(125);
  });

  test("a matcher that lost its lease, or fails part way, writes nothing, and two at once alert once", async () => {
    const { app, watch, record, ok, history } = await startAlerts();
    await watch({ sites: [WEST], channels: [webhook()] });
    await record(quake("a"));
    await app.store.leases.take("matching", "new", MINUTE);
    await history.alerts.write(async () => undefined, { name: "matching", holder: "new" });
    await expect(new Matcher(app).run({ name: "matching", holder: "old" })).rejects.toThrow("taken over");
    const fail = () => Promise.reject(new Error("disk full"));
    const write = (work) => history.alerts.write((writer) => work({ ...writer, setMatchedSequence: fail }));
    const store = { history: { ...history, alerts: { ...history.alerts, write } } };
    await expect(new Matcher({ ...app, store }).run()).rejects.toThrow("disk full");
    expect([(await ok(ALERTS)).alerts, await history.outbox.dueChannels(NOW + DAY)]).toEqual([[], []]);
    await Promise.all([new Matcher(app).run(), new Matcher(app).run()]);
    expect((await ok(ALERTS)).alerts).toMatchObject([{ deliveries: [{}] }]);
  });

  test("the server's own jobs raise them, and a sandbox's are samples", async () => {
    const { app, watch, record, ok } = await startAlerts({ sandbox: true });
    await watch({ sites: [WEST] });
    await record(quake("a"));
    app.ingestion.start(domain.jobs(app));
    await app.ingestion.runDue();
    expect((await ok(ALERTS)).alerts).toMatchObject([{ sample: true }]);
  });

  test("the index finds just the boxes that a scan does", () => {
    let seed = 1;
    const random = () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed / 2_147_483_647;
    };
    const box = () => {
      const [south, west, size] = [Math.round(random() * 180 - 90), random() * 360 - 180, random() ** 8 * 360];
      return { south, west, north: Math.min(90, south + size), east: Math.min(180, west + size) };
    };
    const boxes = Array.from({ length: 500 }, box);
    const index = new BoxIndex();
    for (const [at, each] of boxes.entries()) index.add(each, at);
    for (const a of Array.from({ length: 300 }, box)) {
      const apart = (b) => a.north < b.south || b.north < a.south || a.east < b.west || b.east < a.west;
      expect([...index.touching([a])].sort((x, y) => x - y)).toEqual(boxes.flatMap((b, at) => (apart(b) ? [] : at)));
    }
  });
});

describe("conditions", () => {
  async function crossings(condition, [first, ...values]) {
    const { watch, raised, history, clock, ok } = await startAlerts();
    const add = async (value) => {
      await history.series.record({ points: [{ series: `risk/SD@${FORMULA_VERSION}`, atMs: clock.now(), value }] });
      clock.advance({ minutes: 15 });
    };
    await add(first);
    await watch({ conditions: [{ series: "RISK/sdn", ...condition }] });
    const found = [];
    for (const [index, value] of values.entries()) {
      await add(value);
      // A value that comes and goes between two runs counts too.
      if (index % 2 === 1 || index === values.length - 1) found.push(...(await raised()));
    }
    const preview = await ok(PREVIEW, { conditions: [{ series: "risk/SD", ...condition }] });
    return [found, preview.alerts.reverse()].map((alerts) => alerts.map(({ crossing }) => crossing.value));
  }

  test.each([
    // The margin is 5% of 60, so it must fall to 57.
    [{ above: 60 }, [50, 60, 61, 59, 62, 57.1, 63, 57, 64], [61, 64]],
    [{ above: 60, margin: 0 }, [50, 55, 61, 60, 62], [61, 62]],
    [{ below: 20, margin: 10 }, [50, 40, 19, 29, 18, 30, 17], [19, 17]],
  ])("%o over %j alerts at %j", async (condition, values, expected) => {
    expect(await crossings(condition, values)).toEqual([expected, expected]);
  });

  test("one that holds already waits for its next crossing", async () => {
    expect((await crossings({ above: 60 }, [70, 71, 72, 40, 73]))[0]).toEqual([73]);
  });

  test("a count of events is judged by whole hours", async () => {
    const source = fakeSource("a", { archive: archive() });
    const api = withAlerts(await startIngesting([source]));
    await api.ask();
    await api.watch({ conditions: [{ series: "events/earthquake", above: 1 }] });
    source.records = [1, 2].map((n) => instant(`a-${n}`, NOW + n * MINUTE, { confidence: Event_Confidence.HIGH }));
    await api.ask({ minutes: 10 });
    expect(await api.raised()).toEqual([]);
    await api.ask({ minutes: 30 });
    expect(await api.raised()).toMatchObject([{ crossing: { value: 2, at: NOW + 40 * MINUTE } }]);
  });
});

describe("coverage", () => {
  async function watching(options) {
    const source = fakeSource("a", options);
    const api = withAlerts(await startIngesting([source]));
    await api.ask({});
    await api.watch({ sites: [WEST] });
    await api.watch({ kinds: ["FLOOD"] });
    const after = async (minutes) => {
      await api.ask({ minutes });
      return api.raised();
    };
    return { source, after };
  }

  test("a kind that is blind for longer than its hour of patience alerts once, as does its return", async () => {
    const { source, after } = await watching({ archive: archive() });
    source.isDown = true;
    expect(await after(59)).toEqual([]);
    expect(await after(2)).toMatchObject([{ type: "COVERAGE_LOST", gap: { kind: "EARTHQUAKE", started_at: NOW + 1 } }]);
    expect(await after(120)).toEqual([]);
    source.isDown = false;
    expect(await after(1)).toMatchObject([{ type: "COVERAGE_RESTORED", gap: { ended_at: NOW + 182 * MINUTE } }]);
    expect(await after(1)).toEqual([]);
  });

  test("downtime that nothing can fill is told afterwards", async () => {
    const { after } = await watching({ lookBackMs: 0 });
    expect((await after(300)).map(({ type }) => type)).toEqual(["COVERAGE_LOST", "COVERAGE_RESTORED"]);
    expect(await after(1)).toEqual([]);
  });
});
