import { expect, test } from "vitest";
import { sourceOf, startApi } from "../support/api.js";
import { serveWarnings } from "../support/memoranda.js";

const LIST = "maritime/list-navigational-warnings";
const MESSAGES = [
  "131200Z OCT 26\nHYDROPAC 3/26.\nPERSIAN GULF.\nOMAN.\n1. BUOY ADRIFT IN 26-00N 056-00E.\n2. CANCEL THIS MSG 141230Z OCT 26.",
  "121200Z OCT 26\nHYDROLANT 2/26.\nROMANIA.\nLIGHT UNLIT.",
  "111200Z OCT 26\nNAVAREA XII 7/26.\nNORTH PACIFIC.\nWRECKS IN 10-00N 140-00W, 10-00N 175-00W.",
  "RMKS/\nNAVAREA IV 7/21(28).\nGULF OF AMERICA\nCHART 28190.\nLIGHT 19-47.1N 087-27.8W UNLIT.",
];
const ALL = ["hydropac-3-2026", "hydrolant-2-2026", "navarea-xii-7-2026", "navarea-iv-7-2021"];

async function startWarnings() {
  const api = await startApi();
  serveWarnings(api.upstream, MESSAGES);
  return { ...api, ids: async (fields) => (await api.walk(LIST, fields, "warnings")).map(({ id }) => id) };
}

test("lists newest first and undated last, and leaves out what is not known", async () => {
  const { ids, ok } = await startWarnings();
  expect(await ids({ page_size: 1 })).toEqual(ALL);
  const { warnings } = await ok(LIST);
  expect(warnings[0]).toMatchObject({
    title: "HYDROPAC 3/26: BUOY ADRIFT IN 26-00N 056-00E",
    area: "HYDROPAC: PERSIAN GULF, OMAN",
    authority: "NGA",
  });
  expect([warnings[1].location, warnings[1].expires_at, warnings[3].issued_at]).toEqual([undefined, 0, undefined]);
});

test("matches an area by whole words, and a box by any position", async () => {
  const { ids, ok } = await startWarnings();
  for (const area of ["oman", "persian  gulf", "Arabian Gulf", "hydropac"])
    expect(await ids({ area })).toEqual([ALL[0]]);
  for (const area of ["NAVAREA IV", "navarea-4", "Gulf of Mexico"]) expect(await ids({ area })).toEqual([ALL[3]]);
  for (const area of ["NAVAREA X", ".*"]) {
    expect(await ok(LIST, { area })).toMatchObject({
      warnings: [],
      sources: [{ note: expect.stringContaining("No warning names that area") }],
    });
  }
  expect(await ids({ sw_lat: 0, ne_lat: 20, sw_lon: 170, ne_lon: -170 })).toEqual([ALL[2]]);
});

test.each([
  ["inside an area", [11, 179.5, 12, -179.5], ["hydropac-1-2026"]],
  ["that a trackline only crosses", [4, 4, 6, 6], ["hydrolant-1-2026"]],
  ["beside that trackline", [1, 7, 3, 9], []],
  ["on the far side of the world", [11, -1, 12, 1], []],
])("a box %s", async (_, [sw_lat, sw_lon, ne_lat, ne_lon], expected) => {
  const { ids, upstream } = await startWarnings();
  serveWarnings(upstream, [
    "131200Z OCT 26\nHYDROPAC 1/26.\nFIRING IN AREA BOUND BY 10-00N 175-00E, 15-00N 175-00E, 15-00N 175-00W, 10-00N 175-00W.",
    "131200Z OCT 26\nHYDROLANT 1/26.\nTOW ALONG TRACKLINE JOINING 01-00N 001-00E, 10-00N 010-00E.",
  ]);
  expect(await ids({ sw_lat, sw_lon, ne_lat, ne_lon })).toEqual(expected);
});

test("a warning goes when it expires, with no new fetch", async () => {
  const { ids, clock, upstream } = await startWarnings();
  await ids();
  clock.advance({ minutes: 10 });
  expect([await ids(), upstream.requests.length]).toEqual([ALL.slice(1), 5]);
});

test("a file that fails is named, and its last copy is kept", async () => {
  const { ok, upstream, clock, ids } = await startWarnings();
  upstream.fail("DailyMemIV");
  expect(sourceOf(await ok(LIST), "nga-msi")).toMatchObject({
    state: "PARTIAL",
    note: expect.stringContaining("NAVAREA IV is missing"),
  });

  upstream.answer("DailyMemLAN", { body: "<html>MSI IS CURRENTLY UNDER MAINTENANCE</html>" });
  clock.advance({ hours: 1 });
  expect(await ids()).toEqual(ALL.slice(1, 3));
  expect(sourceOf(await ok(LIST), "nga-msi").note).toContain("HYDROLANT is as of 2026-10-14");
});

test("memoranda that have stood still for a week say so", async () => {
  const { ok, clock } = await startWarnings();
  clock.advance({ days: 100 });
  expect(sourceOf(await ok(LIST), "nga-msi")).toMatchObject({
    state: "STALE",
    data_at: Date.UTC(2026, 9, 13, 12),
    note: expect.stringContaining("not been updated since 2026-10-14"),
  });
});

test("an area between parallels is found by a box inside it, until the end of the day on which it expires", async () => {
  const { ids, ok, upstream, clock } = await startWarnings();
  serveWarnings(upstream, [
    "131200Z OCT 26\nHYDROLANT 1/26.\n1. FIRING IN AREA BETWEEN\n38-00N 37-00N AND 012-00W 011-00W.\n2. CANCEL THIS MSG 14 OCT 26.",
  ]);
  const inside = { sw_lat: 37.4, ne_lat: 37.6, sw_lon: -11.6, ne_lon: -11.4 };
  expect((await ok(LIST, inside)).warnings).toMatchObject([
    { location: { latitude: 38, longitude: -12 }, expires_at: Date.UTC(2026, 9, 15) },
  ]);
  clock.advance({ hours: 12 });
  expect(await ids(inside)).toEqual([]);
});

test("slips in a memorandum's heading and references lose no warning, and what is unreadable is named", async () => {
  const { ok, upstream } = await startWarnings();
  const body = [
    " IN FORCE AS OF 141200Z OCT.",
    "131200Z OCT 26\nHYDROPAC 13/26.\nHULK ADRIFT IN 15-00.00S 155-00.00.",
    "121200Z OCT 26\nHYDROPAC 12/261.\nJAVA SEA.\n1. FIRING IN 05-00S 110-00E.\n2. CANCEL THIS MSG 201200Z OCT 26.",
    "111200Z OCT 26\nHYDROPAC 11/26).\n1. LIGHT UNLIT.\n2. CANCEL THIS MSG 31 NOV 26.",
    "101200Z OCT 26\nHYDROPAC 1O/26.\nBUOY ADRIFT.",
  ].join("\n\n");
  upstream.answer("DailyMemPAC", { body });
  const reply = await ok(LIST, { area: "hydropac" });
  expect(reply.warnings.map(({ id, expires_at, location }) => [id, expires_at, location])).toEqual([
    ["hydropac-13-2026", 0, undefined],
    ["hydropac-12-2026", Date.UTC(2026, 9, 20, 12), { latitude: -5, longitude: 110 }],
    ["hydropac-11-2026", 0, undefined],
  ]);
  expect(sourceOf(reply, "nga-msi").note).toContain(
    "a position in HYDROPAC 13/26, the expiry of HYDROPAC 11/26. 1 unreadable record was left out",
  );
});
