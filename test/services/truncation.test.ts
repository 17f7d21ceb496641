import { expect, test } from "vitest";
import { json, text } from "../../src/sandbox/sample.js";
import { everyCredential, startApi } from "../support/api.js";

const GET = "economic/get-macro-series";
// 121 months, from January 2015 to January 2025.
const months = Array.from({ length: 121 }, (_, index) => new Date(Date.UTC(2015, index)).toISOString().slice(0, 10));
const monthly = (id) => text(`observation_date,${id}\n${months.map((date) => `${date},4\n`).join("")}`, "text/csv");
const tenYears = { series_id: "UNRATE", start: Date.UTC(2015, 0), end: Date.UTC(2025, 0) };

async function exported(api, name, fields, format = "ndjson") {
  const query = new URLSearchParams({ ...fields, _format: format });
  const response = await fetch(`${api.url}/api/${name.replace("/", "/v1/")}?${query}`);
  return (await response.text()).trim().split("\n");
}

test("a range that the default limit cuts is flagged and noted, and one that just fits is not", async () => {
  const { ok, upstream } = await startApi({ now: Date.UTC(2025, 1, 10) });
  upstream.answer("fredgraph", monthly("UNRATE"));
  const cut = await ok(GET, tenYears);
  expect([cut.series.observations.length, cut.truncated]).toEqual([120, true]);
  expect(cut.sources[0].note).toBe("Cut to the latest 120 of 121 observations; raise limit for the rest.");
  const whole = await ok(GET, { ...tenYears, limit: 121 });
  expect([whole.series.observations.length, whole.truncated, whole.sources[0].note]).toEqual([121, false, ""]);
});

test("an export of a cut series is not marked complete", async () => {
  const api = await startApi();
  api.upstream.answer("fredgraph", monthly("UNRATE"));
  expect((await exported(api, GET, tenYears, "csv")).at(-1)).toMatch(/,false$/);
  expect((await exported(api, GET, { ...tenYears, limit: 121 }, "csv")).at(-1)).toMatch(/,true$/);
  expect(JSON.parse((await exported(api, GET, tenYears)).at(-1))).toMatchObject({
    "_reply.truncated": true,
    _last: false,
  });
});

test("an export is judged by its own list, when a reply has several", async () => {
  const api = await startApi();
  const isComplete = async (_list) =>
    JSON.parse((await exported(api, "displacement/get-displacement-summary", { flow_limit: 1, _list })).at(-1))._last;
  expect([await isComplete("summary.countries"), await isComplete("summary.top_flows")]).toEqual([true, false]);
});

test.each([
  ["economic/get-energy-capacity", { years: 1 }, { years: 100 }],
  ["displacement/get-displacement-summary", { flow_limit: 1 }, { flow_limit: 10_000 }],
  ["displacement/get-displacement-summary", { country_limit: 1, flow_limit: 10_000 }, { flow_limit: 10_000 }],
  ["giving/get-giving-summary", { limit: 1 }, { limit: 100 }],
  ["trade/get-trade-restrictions", { countries: "840", limit: 1 }, { countries: "840", limit: 100 }],
  ["trade/get-trade-barriers", { countries: "840", limit: 1 }, { countries: "840", limit: 100 }],
  ["intelligence/search-news-documents", { query: "flood", max_records: 1 }, { query: "flood" }],
])("%s is truncated by %j, and not by %j", async (name, few, all) => {
  const { ok } = await startApi({ env: everyCredential });
  expect([(await ok(name, few)).truncated, (await ok(name, all)).truncated]).toEqual([true, false]);
});

test.each(["trade/get-tariff-trends", "trade/get-trade-flows"])(
  "%s is truncated when a year is left out",
  async (name) => {
    const { ok, upstream } = await startApi();
    const row = (date) => ({ indicator: { id: "A.B" }, country: { id: "US" }, date, value: 1 });
    upstream.failAllWith(403);
    upstream.answer("api.worldbank.org", json([{ pages: 1 }, ["2022", "2023", "2024"].map(row)]));
    const isCut = async (years) => (await ok(name, { years })).truncated;
    expect([await isCut(2), await isCut(3)]).toEqual([true, false]);
  },
);

test("freight indices are truncated when a month is left out", async () => {
  const { ok, upstream } = await startApi();
  upstream.answer("fredgraph", ({ url }) => monthly(url.searchParams.get("id")));
  const isCut = async (count) => (await ok("supply_chain/get-shipping-rates", { months: count })).truncated;
  expect([await isCut(120), await isCut(121)]).toEqual([true, false]);
});

test("a full page of the WTO's notices is truncated even at the highest limit", async () => {
  const { ok, upstream } = await startApi();
  const notice = (_, index) => ({ documentSymbol: `G/TBT/N/${index}`, area: "TBT", distributionDate: "2026-10-01" });
  upstream.answer("eping", json({ items: Array.from({ length: 100 }, notice) }));
  const { barriers, truncated } = await ok("trade/get-trade-barriers", { limit: 100 });
  expect([barriers.length, truncated]).toEqual([100, true]);
});
