import { describe, expect, test, vi } from "vitest";
import {
  Event_Kind as Kind,
  Event_LocationPrecision as Precision,
  Event_Severity as Severity,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { localCaller } from "../../src/api/caller.js";
import { allKinds } from "../../src/ingest/kinds/index.js";
import { callTool } from "../../src/server/mcp/call-tool.js";
import { MAX_TESTED } from "../../src/services/events/situation/events.js";
import { DAY, everyCredential, HOUR, NOW, queryOf, sourceOf } from "../support/api.js";
import { eventAt, square, startEvents } from "../support/events.js";
import { fakeKind, fakeSource, instant } from "../support/ingestion.js";

const GET = "events/get-situation";
const NO_NEWS = { WORLDMON_DISABLED_PROVIDERS: "gdelt" };
const NO_RISK = { WORLDMON_DISABLED_PROVIDERS: "gdelt,ucdp,unhcr,ioda,adsb-lol,opensky" };
const KHARTOUM = { where: [15.55, 32.53], countries: ["SD"], locationPrecision: Precision.TOWN, provider: "usgs" };
const idsOf = ({ events }) => events.map(({ id }) => id);

test("a country: the worst first with kinds in turn, its risk, advice and people, each once and cited", async () => {
  const { record, ok } = await startEvents({ env: NO_NEWS });
  await record(
    eventAt("quake-old", { ...KHARTOUM, at: NOW - 3 * HOUR }),
    eventAt("quake-new", KHARTOUM),
    eventAt("fire", { ...KHARTOUM, kind: Kind.WILDFIRE, at: NOW - 2 * DAY, lastsMs: Infinity }),
    eventAt("flood", { ...KHARTOUM, kind: Kind.FLOOD, severity: Severity.SEVERE, at: NOW - 9 * HOUR }),
    eventAt("advice", { kind: Kind.TRAVEL_ADVISORY, countries: ["SD"], severity: Severity.SEVERE }),
    eventAt("doubtful", { ...KHARTOUM, confidence: 1 }),
    eventAt("cairo", { where: [30, 31], countries: ["EG"] }),
  );
  const reply = await ok(GET, { place: "Sudan" });
  expect(idsOf(reply)).toEqual(["flood", "quake-new", "fire", "quake-old"]);
  const [score] = (await ok("intelligence/get-risk-scores", { region: "SD" })).cii_scores;
  expect(reply).toMatchObject({
    area: "Sudan",
    summary: expect.stringMatching(/^4 events on record, 1 graded severe or extreme\./),
    risks: [{ country: "SD", score: score.combined_score, summary: score.summary }],
    advisories: [{ issuer: "US Department of State", advice: "Level 4: Do Not Travel" }],
    people: { count: 50_000_000, providers: ["world-bank"] },
    failed_parts: [],
  });
  // Nothing is ingested, so no kind may claim a 0 or a usual.
  expect(reply.counts).toEqual([
    { kind: "EARTHQUAKE", count: 2, started: 2, complete: false },
    { kind: "WILDFIRE", count: 1, started: 0, complete: false },
    { kind: "FLOOD", count: 1, started: 1, complete: false },
  ]);
  for (const provider of [...reply.risks[0].providers, "travel-advisories", "geonames"])
    expect(sourceOf(reply, provider).attribution, provider).not.toBe("");
  const circle = { mode: "exposure", lat: 15.55, lon: 32.53, radius: 50 };
  const { exposure } = await ok("displacement/get-population-exposure", circle);
  expect(reply.events[0].people_within_50_km / exposure.exposed_population).toBeCloseTo(1, 1);
});

test("a strait has the countries on its shores, the open sea none, and silence is not calm", async () => {
  const { ok, call } = await startEvents({ env: NO_NEWS });
  const hormuz = await ok(GET, { place: "Hormuz" });
  expect(hormuz.risks.map(({ country }) => country).sort()).toEqual(["AE", "IR", "OM"]);
  expect(hormuz.summary).toMatch(/^Not enough is known to say that nothing is happening/);
  const oman = hormuz.risks.find(({ country }) => country === "OM");
  expect([oman.score, oman.summary]).toEqual([undefined, expect.stringMatching(/^Not enough is known: .*no data on/)]);
  expect(await ok(GET, { geometry: JSON.stringify(square(-50, -140, 2)) })).toMatchObject({
    risks: [],
    people: { count: 0 },
    not_covered: expect.arrayContaining([expect.stringContaining("touches no country")]),
  });
  expect((await call(GET, { place: "Sudan", lat: 1, lon: 1 })).status).toBe(400);
});

describe("the usual", () => {
  /** Three earthquakes today, and one on each of the 14 days before. */
  async function countsWith(recorded, { source = "a-events" } = {}) {
    const [a, b] = [fakeSource("a"), fakeSource("b")];
    const today = [1, 2, 3].map((hour) => instant(`today-${hour}`, NOW - hour * HOUR, { confidence: 3 }));
    (source === a.id ? a : b).records = today;
    const { history, ok } = await startEvents({ kinds: [fakeKind([a, b])], env: NO_RISK });
    const past = Array.from({ length: 14 }, (_, day) => eventAt(`day-${day}`, { at: NOW - (day + 1.5) * DAY }));
    const covered = recorded.map(([from, to]) => ({ source: a.id, startMs: NOW - from * DAY, endMs: NOW - to * DAY }));
    await history.events.commit({ events: past, covered });
    return (await ok(GET)).counts[0];
  }

  test.each([
    ["14 events in 28 days", [[40, 1]], 0.5],
    ["only recorded days count: 8 events in 8 days", [[9, 1]], 1],
    // biome-ignore format: one row
    ["a gap is not calm: 6 events in 10 days", [[19, 13], [5, 1]], 0.6],
    ["6 days are too few", [[7, 1]], undefined],
  ])("%s", async (_, recorded, usual) => {
    expect(await countsWith(recorded)).toEqual({ kind: "EARTHQUAKE", count: 3, started: 3, complete: true, usual });
  });

  test("is unknown when today's events come from a provider that was not read before", async () => {
    expect((await countsWith([[40, 1]], { source: "b-events" })).usual).toBeUndefined();
  });
});

test("a part that fails is named, and the others are given", async () => {
  const { ok, record, upstream, history, logs, clock } = await startEvents({ env: NO_NEWS });
  await record(eventAt("quake", KHARTOUM));
  upstream.fail(/ucdp/);
  const reply = await ok(GET, { place: "Sudan" });
  expect(reply).toMatchObject({ failed_parts: ["risks"], events: [{}], advisories: [{}], people: {} });
  expect(reply.summary).toMatch(/^Not enough is known to score the risk/);
  expect(reply.not_covered[0]).toMatch(/^Risk scores could not be read: .*ucdp/);

  clock.advance({ minutes: 1 });
  vi.spyOn(history.events, "find").mockRejectedValue(new Error("broken index"));
  const blind = await ok(GET, { place: "SD" });
  expect(blind).toMatchObject({ failed_parts: ["events", "risks"], counts: [], advisories: [{}] });
  expect([JSON.stringify(blind).includes("broken index"), logs.join().includes("broken index")]).toEqual([false, true]);
});

test("as_of gives the events, score and warnings of that time", async () => {
  const { ok, record, clock } = await startEvents({ env: NO_NEWS });
  const advisory = { issuer: "US", destination: "Sudan", advice: "Level 3", countries: ["SD"] };
  await record(
    eventAt("first", KHARTOUM),
    eventAt("advice", { kind: Kind.TRAVEL_ADVISORY, countries: ["SD"], lastsMs: Infinity, advisory }),
  );
  const then = await ok(GET, { place: "Sudan" });
  const as_of = clock.now() + 500;
  await record(eventAt("later", KHARTOUM));
  const past = await ok(GET, { place: "Sudan", as_of });
  expect(past).toMatchObject({ events: [{ id: "first" }], risks: then.risks, advisories: [{ advice: "Level 3" }] });
  expect(sourceOf(past, "ucdp").attribution).not.toBe("");
  expect(await ok(GET, { place: "Sudan", as_of: NOW - DAY })).toMatchObject({ risks: [], failed_parts: ["risks"] });
});

test("an overfull store, with its providers failing, fits 16,000 characters over HTTP and MCP", async () => {
  const api = await startEvents({ kinds: allKinds, env: { ...everyCredential, ...NO_NEWS } });
  api.upstream.fail(({ url }) => !/ucdp|unhcr|worldbank|travel\.state|gov\.uk/.test(url.host));
  const providers = allKinds.flatMap(({ sources }) => sources.map(({ provider }) => provider.id));
  const wordy = (index) => ({
    kind: 1 + (index % 17),
    severity: Severity.SEVERE,
    title: '"<é\u0001\\'.repeat(500),
    url: `https://example.com/${"x".repeat(index % 2 ? 270 : 5000)}`,
    provider: providers[index % providers.length],
  });
  const inBoth = { where: [26.6, 56.3], countries: ["SD"], locationPrecision: Precision.EXACT };
  await api.record(
    ...Array.from({ length: 170 }, (_, index) => eventAt(`wordy-${index}`, { ...inBoth, ...wordy(index) })),
    ...Array.from({ length: MAX_TESTED }, (_, index) => eventAt(`small-${index}`, { countries: ["SD"], at: NOW - 1 })),
    eventAt("buried", { ...inBoth, severity: Severity.EXTREME, at: NOW - 20 * HOUR }),
  );
  const operation = api.app.operations.find(({ name }) => name === GET);
  for (const place of ["Sudan", "Hormuz"]) {
    const text = await (await fetch(`${api.url}${operation.route.path}?${queryOf({ place })}`)).text();
    const tool = await callTool(api.app, operation, { place }, localCaller);
    for (const form of [text, tool.content.map((part) => part.text).join(""), JSON.stringify(tool.structuredContent)])
      expect(form.length).toBeLessThanOrEqual(16_000);
    const reply = JSON.parse(text);
    expect([reply.events[0].id, reply.risks.length > 0]).toEqual(["buried", true]);
    if (place === "Sudan") expect(reply.left_out[1]).toMatch(/too many events to count them all for: earthquake\./);
    else expect(reply.left_out[0]).toMatch(`${171 - reply.events.length} more events`);
  }
}, 60_000);
