import { expect, test } from "vitest";
import { economyByCode } from "../../src/reference/economies.js";
import { json } from "../../src/sandbox/sample.js";
import { sourceOf, startApi } from "../support/api.js";
import { answerFromSamples } from "../support/samples.js";

const [FLOWS, TARIFFS] = ["trade/get-trade-flows", "trade/get-tariff-trends"];
const [RESTRICTIONS, BARRIERS] = ["trade/get-trade-restrictions", "trade/get-trade-barriers"];
const withKey = { env: { WTO_API_KEY: "secret-key" } };
const NO_RECORDS = { status: 404, body: "NoRecordsFound" };

const dataset =
  (values) =>
  ({ url }) => {
    const names = { indicatorCode: url.searchParams.get("i"), reportingEconomyCode: url.searchParams.get("r") };
    return json({
      dataset: Object.entries(values)
        .map(([year, value]) => ({ ...names, year, value }))
        .reverse(),
    });
  };

test.each([
  ["76 076 br BRA", "076"],
  ["EU eun 918", "918"],
  ["RS 688 892", "892"],
  ["TW 158", "158"],
  ["NA", "516"],
  ["0 000 wld", "000"],
])("%s are the WTO's %s", (texts, code) => {
  expect(new Set(texts.split(" ").map((text) => economyByCode(text).code))).toEqual(new Set([code]));
});

test.each([
  [FLOWS, "reporting_country=xx", "reporting_country"],
  [FLOWS, "reporting_country=000", "not the world"],
  [FLOWS, "partner_country=US", "must differ"],
  [TARIFFS, "product_sector=98", "product_sector"],
  [RESTRICTIONS, "countries=840,999", "countries[1]"],
])("%s refuses %s", async (name, fields, cause) => {
  const { status, body } = await (await startApi()).call(name, fields);
  expect([status, body.message]).toEqual([400, expect.stringContaining(cause)]);
});

test("years ascend to the newest figure, and changes are only between adjacent years", async () => {
  const { ok, upstream } = await startApi(withKey);
  upstream.answer("ITS_MTV_AX", dataset({ 2018: 80, 2019: 100, 2021: "200", 2022: 150 }));
  upstream.answer("ITS_MTV_AM", dataset({ 2021: 0, 2022: 40, 2023: null }));
  const { flows } = await ok(FLOWS, { years: 4 });
  expect(
    flows.map((f) => [f.year, f.export_value_usd, f.yoy_export_change, f.import_value_usd, f.yoy_import_change]),
  ).toEqual([
    [2019, 100, 25, undefined, undefined],
    [2021, 200, undefined, 0, undefined],
    [2022, 150, -25, 40, undefined],
  ]);
  expect((await ok(TARIFFS, { years: 99 })).datapoints).toHaveLength(30);
});

test("fetched_at is the time of the fetch, and a stale copy is flagged", async () => {
  const { ok, upstream, clock } = await startApi();
  const fetched_at = "2026-10-14T12:20:00.000Z";
  const { flows } = await ok(FLOWS);
  clock.advance({ hours: 3 });
  expect(await ok(FLOWS)).toMatchObject({ fetched_at, upstream_unavailable: false });
  upstream.failAllWith(500);
  clock.advance({ days: 8 });
  expect(await ok(FLOWS)).toMatchObject({ flows, fetched_at, upstream_unavailable: true });
});

test("a provider without figures gives way to the next, which is no outage", async () => {
  const { ok, upstream } = await startApi(withKey);
  upstream.answer("api.wto.org", { status: 204 });
  upstream.answer("wits.", NO_RECORDS);
  const reply = await ok(TARIFFS, { reporting_country: "BD" });
  expect(reply.datapoints[0]).toMatchObject({ reporting_country: "050", indicator_code: "TM.TAX.MRCH.SM.FN.ZS" });
  expect([reply.upstream_unavailable, sourceOf(reply, "wits").note]).toEqual([
    false,
    expect.stringContaining("no figures"),
  ]);
});

test("a pair that nobody covers is empty, and never answered with world totals", async () => {
  const { ok, upstream } = await startApi(withKey);
  upstream.answer("wits.", NO_RECORDS);
  upstream.answer("comtradeapi", json({ data: [], error: "" }));
  expect(await ok(FLOWS, { reporting_country: "RO", partner_country: "IN", years: 1 })).toMatchObject({
    ...{ flows: [], upstream_unavailable: false, fetched_at: "2026-10-14T12:20:00.000Z" },
    sources: [
      { provider: "wits", state: "FRESH" },
      { provider: "un-comtrade", state: "FRESH" },
    ],
  });
  expect(upstream.requestsTo("/reporter/rom/year/all/partner/ind/")).toHaveLength(1);
  expect(upstream.requestsTo("reporterCode=642&partnerCode=699")).toHaveLength(3);
});

test("a chapter's trade is Comtrade's, and a partner's tariffs are WITS's", async () => {
  const { ok } = await startApi(withKey);
  const { flows, sources } = await ok(FLOWS, { product_sector: "9", years: 2 });
  expect(flows).toMatchObject([
    { year: 2023, product_sector: "HS 09", yoy_export_change: expect.any(Number) },
    { year: 2024 },
  ]);
  expect(sources).toMatchObject([{ provider: "un-comtrade" }]);
  expect((await ok(TARIFFS, { partner_country: "MX", years: 1 })).datapoints).toMatchObject([
    { partner_country: "484", indicator_code: "MFN-SMPL-AVRG", effective_rate: expect.any(Number) },
  ]);
});

test("a member state without tariffs of its own gets the Union's, labelled so, and 0 is a tariff", async () => {
  const { ok, upstream } = await startApi(withKey);
  upstream.answer("r=276", { status: 204 });
  upstream.answer("TP_A_0010&r=918", dataset({ 2024: 0 }));
  upstream.answer("TP_B_0090&r=918", dataset({ "": 5.1 }));
  expect((await ok(TARIFFS, { reporting_country: "DE" })).datapoints).toMatchObject([
    { reporting_country: "918", year: 2024, tariff_rate: 0, bound_rate: 5.1 },
  ]);
  expect(upstream.requestsTo(/TP_B_0090.*ps=/)).toEqual([]);
});

test("restrictions are read from every page, and classed by their strictest measure", async () => {
  const { ok, upstream } = await startApi(withKey);
  const row = (id, measures, dates) => ({
    ...{ id, reporter_member: { code: "U918" }, measures, ...dates },
    notified_in: [{ notification_dt: "2001-01-01" }, { notification_dt: `202${id}-01-01` }],
  });
  const pages = [
    [
      row(1, [{ symbol: "NAL" }, { symbol: "CP-X" }], { in_force_from: "2026-10-14" }),
      row(2, ["odd", { symbol: "NAL-X" }]),
    ],
    [row(3, [{ symbol: "GQ" }], { in_force_from: "2020-01-01", termination_dt: "2026-10-13" })],
  ];
  upstream.answer("C250", json({ data: [] }));
  upstream.answer("U918", ({ url }) => json({ data: pages[url.searchParams.get("page") - 1], meta: { last_page: 2 } }));
  const { restrictions } = await ok(RESTRICTIONS, { countries: ["FR", "EU"] });
  expect(restrictions.map((r) => [r.notified_at, r.measure_type, r.status])).toEqual([
    ["2023-01-01", "QR", "TERMINATED"],
    ["2022-01-01", "LICENSING", "NOTIFIED"],
    ["2021-01-01", "EXPORT_BAN", "IN_FORCE"],
  ]);
});

test("restrictions without a key are flagged, and name the setting", async () => {
  const reply = await (await startApi()).ok(RESTRICTIONS);
  expect(reply).toMatchObject({
    ...{ restrictions: [], upstream_unavailable: true },
    sources: [{ state: "NOT_CONFIGURED", note: "needs WTO_API_KEY." }],
  });
});

test("one member's failure keeps the others' notices, as plain text", async () => {
  const { ok, upstream } = await startApi();
  upstream.fail("C156");
  const reply = await ok(BARRIERS, { countries: "BR,CN", measure_type: "SPS" });
  expect(reply.barriers.map(({ notifying_country, title }) => `${notifying_country} ${title}`).sort()).toEqual([
    "076 A sample standard for frozen shrimp",
    "076 A sample standard for rice",
  ]);
  expect(reply).toMatchObject({
    upstream_unavailable: true,
    sources: [{ state: "PARTIAL", note: expect.stringMatching(/^156: /) }],
  });
});

test("a chapter can be asked for as replies spell it", async () => {
  const { ok } = await startApi();
  expect((await ok(FLOWS, { product_sector: "hs 09", years: 1 })).flows).toMatchObject([{ product_sector: "HS 09" }]);
});

const otherRestriction = { id: 1, reporter_member: { code: "C554" } };
const otherNotice = { documentSymbol: "G/1", area: "TBT", distributionDate: "2026-10-01", notifyingMemberCode: "C554" };
const ownRestriction = { id: 1, reporter_member: { code: "C840" } };

test.each([
  ["another member's restrictions", RESTRICTIONS, "restrictions", json({ data: [otherRestriction] })],
  ["another member's notices", BARRIERS, "barriers", json({ items: [otherNotice] })],
  [
    "an empty second page",
    RESTRICTIONS,
    "restrictions",
    ({ url }) => json({ data: url.searchParams.get("page") === "1" ? [ownRestriction] : [], meta: { last_page: 2 } }),
  ],
  ["no bound rate", TARIFFS, "datapoints", ({ url }) => (url.href.includes("TP_B_0090") ? { status: 204 } : undefined)],
])("a WTO reply with %s does not replace the last good one", async (_, operation, field, answer) => {
  const { ok, clock, upstream } = await startApi({
    env: { ...withKey.env, WORLDMON_DISABLED_PROVIDERS: "wits,world-bank" },
  });
  const fields = operation === TARIFFS ? {} : { countries: "840" };
  const good = await ok(operation, fields);
  upstream.answer("wto.org", answer);
  clock.advance({ days: 2 });
  const reply = await ok(operation, fields);
  expect([good[field].length > 0, reply.upstream_unavailable]).toEqual([true, true]);
  expect(reply[field]).toEqual(good[field]);
});

test.each([
  ["wits", "un-comtrade", (url) => url.href.replace("/usa/", "/fra/")],
  ["un-comtrade", "wits", (url) => url.href.replace("reporterCode=842", "reporterCode=251")],
])("another reporter's figures from %s are a failure, not an absence of trade", async (provider, other, swapped) => {
  const { ok, upstream } = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: other } });
  upstream.answer("", (request) => answerFromSamples({ ...request, url: new URL(swapped(request.url)) }));
  const reply = await ok(FLOWS, { partner_country: "156", years: 1 });
  expect([reply.flows, reply.upstream_unavailable]).toEqual([[], true]);
  expect(sourceOf(reply, provider).note).toContain("unreadable");
});
