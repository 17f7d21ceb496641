import { expect, test } from "vitest";
import { json } from "../../src/sandbox/sample.js";
import { sourceOf, startApi } from "../support/api.js";

const SUMMARY = "displacement/get-displacement-summary";
const pair = (coo_iso, coa_iso, counts) => ({
  ...{ year: 2025, coo_iso, coa_iso, refugees: "0", asylum_seekers: "0", idps: "0", stateless: "0", oip: "-" },
  ...counts,
});
const PAIRS = [
  pair("SYR", "TUR", { refugees: 300, asylum_seekers: "20", hst: 9999 }),
  pair("SYR", "SYR", { idps: 1000, refugees: 5 }),
  pair("VEN", "COL", { refugees: 40, oip: 500 }),
  pair("XXA", "TUR", { stateless: 7, refugees: 3 }),
  pair("UNK", "-", { refugees: 10 }),
];

async function withPages(...pages) {
  const api = await startApi();
  api.upstream.answer("year=2025", ({ url }) =>
    json({ maxPages: pages.length, items: pages[url.searchParams.get("page") - 1] }),
  );
  return api;
}

test("sums every page, and lists only real countries", async () => {
  const { ok } = await withPages(PAIRS.slice(0, 2), PAIRS.slice(2));
  const { summary } = await ok(SUMMARY);
  expect(summary.global_totals).toEqual({
    ...{ refugees: 358, asylum_seekers: 20, idps: 1000, stateless: 7 },
    ...{ total: 1385, others_in_need: 500 },
  });
  expect(summary.countries).toMatchObject([
    { code: "SY", refugees: 305, asylum_seekers: 20, idps: 1000, total_displaced: 1325 },
    { code: "VE", total_displaced: 40, others_in_need: 500 },
    { code: "TR", stateless: 7, host_refugees: 303, host_asylum_seekers: 20, host_total: 323 },
    { code: "CO", total_displaced: 0, host_total: 40 },
  ]);
  expect(summary.top_flows).toMatchObject([
    { origin_code: "SY", asylum_code: "TR", refugees: 300 },
    { origin_code: "VE", asylum_code: "CO", refugees: 40 },
  ]);
});

test("limits and a box cut the lists, never the totals", async () => {
  const { ok } = await withPages(PAIRS);
  const { summary } = await ok(SUMMARY, { country_limit: 1, sw_lat: -20, ne_lat: 20, sw_lon: -90, ne_lon: -50 });
  expect(summary).toMatchObject({
    global_totals: { total: 1385 },
    countries: [{ code: "VE" }],
    top_flows: [{ origin_code: "VE" }],
  });
});

test("a box round Caracas holds Venezuela's figures", async () => {
  const { ok } = await withPages(PAIRS);
  const { summary } = await ok(SUMMARY, { sw_lat: 10.4, ne_lat: 10.6, sw_lon: -67, ne_lon: -66.8 });
  expect(summary).toMatchObject({ countries: [{ code: "VE" }], top_flows: [{ origin_code: "VE" }] });
});

test.each([1900, 2026, 2040])("%i has no summary, and the note says so", async (year) => {
  const reply = await (await startApi()).ok(SUMMARY, { year });
  expect(reply.summary).toBeUndefined();
  expect(sourceOf(reply, "unhcr").note).toContain(`no figures for ${year}`);
});

test("an empty reply does not send the latest year backwards", async () => {
  const { ok, upstream, clock } = await withPages(PAIRS);
  await ok(SUMMARY);
  upstream.answer("year=2025", json({ maxPages: 0, items: [] }));
  clock.advance({ days: 2 });
  const reply = await ok(SUMMARY);
  expect([reply.summary.year, sourceOf(reply, "unhcr").state]).toEqual([2025, "STALE"]);
});

test("a missing page is a failure, not a smaller world", async () => {
  const { call } = await withPages(PAIRS, []);
  expect((await call(SUMMARY)).body.message).toContain("page 2 of 2 was empty");
});

test("the latest year is found, and dated, when it is later than usual", async () => {
  const { ok, upstream } = await startApi({ now: Date.UTC(2028, 0, 2) });
  upstream.answer("unhcr.org", json({ maxPages: 1, items: PAIRS }));
  const reply = await ok(SUMMARY);
  expect([reply.summary.year, sourceOf(reply, "unhcr").data_at]).toEqual([2025, Date.UTC(2025, 11, 31)]);
});

test.each([
  ["2025-12-31T12:00Z", "Interim figures for 2025, as of 30 June", Date.UTC(2025, 5, 30)],
  ["2026-01-01T00:00Z", "Interim figures for 2025, as of 30 June", Date.UTC(2025, 5, 30)],
  ["2026-06-30T23:59Z", "Interim figures for 2025, as of 30 June", Date.UTC(2025, 5, 30)],
  ["2026-07-01T00:00Z", "Year-end figures for 2025", Date.UTC(2025, 11, 31)],
])("at %s the label is %j", async (now, label, dataAt) => {
  const { ok, upstream } = await startApi({ now });
  upstream.answer("year=2025", json({ maxPages: 1, items: PAIRS }));
  const { sources } = await ok(SUMMARY, { year: 2025 });
  expect(sources).toMatchObject([{ note: expect.stringContaining(label), data_at: dataAt }]);
});

test("an origin that has no ISO code is counted, and named in the note", async () => {
  const { ok } = await withPages([...PAIRS, pair("TIB", "IND", { refugees: 2 })]);
  const { summary, sources } = await ok(SUMMARY);
  expect([summary.global_totals.refugees, sources[0].note]).toEqual([360, expect.stringMatching(/code: TIB\.$/)]);
});
