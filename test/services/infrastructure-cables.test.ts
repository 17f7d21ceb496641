import { expect, test } from "vitest";
import { kindOf } from "../../src/datasets/cables/signals.js";
import { json } from "../../src/sandbox/sample.js";
import { NOW, startApi } from "../support/api.js";
import { serveWarnings } from "../support/memoranda.js";

const HEALTH = "infrastructure/get-cable-health";
const cable = (name, ...line) => ({ properties: { id: name.toLowerCase(), name }, geometry: { coordinates: [line] } });
const EQUATOR = cable("SeaMeWe-9", [60, 0], [80, 0]);
const WORK = "CABLE OPERATIONS BY CABLESHIP EXAMPLE";

async function startCables(texts, features = [EQUATOR]) {
  const api = await startApi();
  serveWarnings(
    api.upstream,
    texts.map((text, index) => `141220Z OCT 26\nHYDROPAC ${index + 1}/26.\nINDIAN OCEAN.\n${text}`),
  );
  api.upstream.answer("cable-geo", json({ features }));
  return { ...api, cables: async () => (await api.ok(HEALTH)).cables };
}

test("work near a segment, far from its vertices, degrades a cable until it decays", async () => {
  const { cables, clock } = await startCables([`${WORK} IN VICINITY 00-06.00N 070-00.00E.`]);
  // 11.1 km off: the match is 0.5 × (1 − 11.1 / 50) = 0.389, and the score 0.55 of that.
  expect(await cables()).toEqual({
    "seamewe-9": {
      name: "SeaMeWe-9",
      status: "DEGRADED",
      score: 0.21,
      confidence: 0.35,
      last_updated: NOW,
      evidence: [{ source: "nga-msi", ts: NOW, summary: expect.stringMatching(/11 km.*HYDROPAC 1\/26/) }],
    },
  });
  clock.advance({ days: 14 });
  expect((await cables())["seamewe-9"]).toMatchObject({ status: "OK", score: 0.11 });
});

test("only a fault on a named cable is a FAULT, and evidence stops at the three strongest", async () => {
  const spots = [1, 2, 3].map((n) => `${WORK} IN 00-00.00N 07${n}-00.00E.`);
  const named = await startCables([...spots, "SEA-ME-WE 9 CABLE FAULT REPORTED."]);
  const { status, score, evidence } = (await named.cables())["seamewe-9"];
  expect([status, score, evidence.length]).toEqual(["FAULT", 1, 3]);
  expect(evidence[0].summary).toContain("by name");

  const unnamed = await startCables(["CABLE FAULT REPORTED IN 00-00.00N 070-00.00E."]);
  expect((await unnamed.cables())["seamewe-9"]).toMatchObject({ status: "DEGRADED", score: 0.5 });
});

test.each([
  ["towed cables", "SURVEY OPERATIONS BY M/V EXAMPLE TOWING 12\n8000 METER LONG CABLES IN 00-00.00N 070-00.00E."],
  ["work 56 km off", `${WORK} IN 00-30.00N 070-00.00E.`],
  [
    "a trackline that only crosses",
    `${WORK} ALONG TRACKLINE JOINING 05-00.00N 070-00.00E, 00-00.00N 070-00.00E, 05-00.00S 070-00.00E.`,
  ],
  ["an expired warning", `1. ${WORK} IN 00-00.00N 070-00.00E.\n2. CANCEL THIS MSG 141220Z OCT 26.`],
  ["a name, an ocean away", "SEAMEWE-9 CABLE FAULT IN 40-00.00N 030-00.00W."],
  ["a ship or a buoy with a cable's name", "CABLE REPAIRS BY CABLESHIP YELLOW, MARKED BY YELLOW CABLE BUOY."],
])("%s: no evidence", async (_, text) => {
  const { cables } = await startCables([text], [EQUATOR, cable("Yellow", [-70, 40], [-5, 50])]);
  expect(await cables()).toEqual({});
});

test.each([
  ["SUBMARINE CABLE REPORTED DAMAGED IN", "fault"],
  ["REPAIRS TO SUBMARINE POWER CABLE IN", "fault"],
  ["ANCHORING PROHIBITED TO AVOID DAMAGE TO SUBMARINE CABLES", undefined],
  ["VESSEL TOWING DAMAGED CABLE", undefined],
  ["SURVEY OPERATIONS BY CABLESHIP EXAMPLE", undefined],
  ["CABLE BUOY ESTABLISHED", undefined],
])("%s is %s", (subject, kind) => expect(kindOf({ subject, shapes: [] })).toBe(kind));

test("laying, a crowded corridor and a planned cable raise no alarm", async () => {
  const spot = `${WORK} IN 00-00.00N 070-00.00E.`;
  const laying = await startCables([`${WORK} ALONG TRACKLINE JOINING 00-00.00N 062-00.00E, 00-00.00N 078-00.00E.`]);
  expect((await laying.cables())["seamewe-9"]).toMatchObject({ status: "OK", score: 0.05 });

  const corridor = await startCables(
    [spot],
    ["A", "B", "C", "D"].map((name) => cable(name, [60, 0], [80, 0])),
  );
  expect(Object.values(await corridor.cables())).toMatchObject(Array(4).fill({ status: "OK", score: 0.14 }));

  const planned = await startCables([spot]);
  planned.upstream.answer("seamewe-9.json", json({ is_planned: true }));
  expect((await planned.cables())["seamewe-9"]).toMatchObject({ status: "OK", score: 0 });
});

test("matches across 180 degrees, on any of a cable's features", async () => {
  const { cables } = await startCables(
    [`${WORK} IN 00-00.00N 179-54.00W.`],
    [cable("P", [170, 0], [180, 0]), cable("P", [0, 0], [1, 0])],
  );
  expect((await cables()).p.evidence[0].summary).toContain("11 km");
});

test.each(["nga.mil", "cable-geo"])("without %s it is a 503, never a clean bill of health", async (part) => {
  const { call, upstream } = await startCables([]);
  upstream.fail(part);
  expect((await call(HEALTH)).status).toBe(503);
});
