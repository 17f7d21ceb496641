import { describe, expect, test } from "vitest";
import { json, text } from "../../src/sandbox/sample.js";
import { transitSummaryOf } from "../../src/services/supply_chain/chokepoints.js";
import { DAY, sourceOf, startApi } from "../support/api.js";

test("an index's changes go by date, and one failing series leaves the others", async () => {
  const { ok, upstream } = await startApi();
  const csv = (id, rows) => upstream.answer(`id=${id}`, text(`observation_date,${id}\n${rows.join("\n")}\n`));
  csv("PCU483111483111", ["2025-08-01,200", "2026-07-01,240", "2026-08-01,252"]);
  csv("TSIFRGHT", ["2026-04-01,130", "2026-05-01,", "2026-06-01,140"]);
  upstream.fail("PCU484121484121");

  const reply = await ok("supply_chain/get-shipping-rates", { months: 1 });

  expect(reply.indices).toMatchObject([
    { measure: "PRICE", value: 252, change_percent: 5, year_change_percent: 26, history: [{ date: "2026-08-01" }] },
    { measure: "VOLUME", value: 140, date: "2026-06-01" },
  ]);
  expect([reply.indices[1].change_percent, sourceOf(reply, "fred").state]).toEqual([undefined, "PARTIAL"]);
});

describe("chokepoints", () => {
  const STATUS = "supply_chain/get-chokepoint-status";
  const days = (count, shipsOf) =>
    Array.from({ length: count }, (_, ago) => [Date.UTC(2026, 9, 4) - ago * DAY, shipsOf(ago)]);

  test.each([
    [40, 0, -100, "SEVERELY_REDUCED"],
    [40, 20, -50, "SEVERELY_REDUCED"],
    [40, 30, -25, "REDUCED"],
    [40, 31, -22.5, "NORMAL"],
    [40, 50, 25, "ELEVATED"],
    [4, 1, -75, undefined],
    [0, 3, undefined, undefined],
  ])("%i ships a day, then %i, is a change of %s and %s", async (usual, recent, change, status) => {
    const { ok, upstream } = await startApi();
    // Days before the baseline's 364 must not count.
    const features = days(390, (ago) => (ago < 7 ? recent : ago < 371 ? usual : 999)).map(([dayMs, n_total]) => {
      const [year, month, day] = new Date(dayMs).toISOString().split(/\D/).map(Number);
      return { attributes: { portid: "chokepoint1", year, month, day, n_total } };
    });
    upstream.answer("arcgis.com", json({ features }));
    const [suez, panama] = (await ok(STATUS)).chokepoints;
    expect(suez).toMatchObject({ date: "2026-10-04", transits_per_day: recent, baseline_transits_per_day: usual });
    expect([suez.change_percent, suez.status, panama.transits_per_day]).toEqual([change, status, undefined]);
  });

  test("too few days give no mean", () => {
    expect(transitSummaryOf([new Map(days(30, () => 10))])).toMatchObject({
      transitsPerDay: 10,
      baselineTransitsPerDay: undefined,
    });
    expect(transitSummaryOf([new Map(days(4, () => 10))]).transitsPerDay).toBeUndefined();
  });

  test("an empty later page is a failure, not fewer chokepoints", async () => {
    const { call, upstream } = await startApi();
    upstream.answer("resultOffset=1000", json({ features: [] }));
    expect((await call(STATUS)).body.message).toContain("empty page");
  });

  test("counts the warnings nearby until they expire", async () => {
    const { ok, upstream, clock } = await startApi();
    const warning = (number, position) =>
      `131200Z OCT 26\nHYDROPAC ${number}/26(62).\nPERSIAN GULF.\n1. WRECK IN ${position}.\n2. CANCEL THIS MSG 141300Z OCT 26.\n`;
    const warnings = [warning(1, "26-30.00N 056-30.00E"), warning(2, "29-00.00N 049-00.00E")];
    upstream.answer("DailyMemPAC", text(["HYDROPAC IN FORCE AS OF 141200Z OCT.", ...warnings].join("\n")));
    const atHormuz = async () => (await ok(STATUS)).chokepoints.find(({ id }) => id === "hormuz").active_warnings;
    expect(await atHormuz()).toBe(1);
    clock.advance({ minutes: 45 });
    expect(await atHormuz()).toBe(0);
  });

  test("without NGA the transits are served, and the count is unset", async () => {
    const { ok, upstream } = await startApi();
    upstream.fail("nga.mil");
    const reply = await ok(STATUS);
    expect(
      reply.chokepoints.filter(({ status, active_warnings }) => status && active_warnings === undefined),
    ).toHaveLength(28);
    expect(sourceOf(reply, "nga-msi").state).toBe("UNAVAILABLE");
  });
});

describe("minerals", () => {
  const MINERALS = "supply_chain/get-critical-minerals";

  test("shares and concentration follow from the published tonnes", async () => {
    const { minerals, edition } = await (await startApi()).ok(MINERALS);
    const cobalt = minerals.find(({ name }) => name === "Cobalt");
    expect([edition, cobalt.year]).toEqual(["Mineral Commodity Summaries 2025", 2024]);
    expect(cobalt.producers[0]).toMatchObject({ country: "CD", production_tonnes: 220_000, share_percent: 75.9 });
    // (750² + 6² + 3² + 3²) ÷ 760² × 10,000.
    expect(minerals[0]).toMatchObject({ name: "Gallium", hhi: 9740 });
  });

  test("bundled figures can be switched off like any provider", async () => {
    const { call } = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "usgs-minerals" } });
    expect(await call(MINERALS)).toMatchObject({ status: 503, body: { error: "not_configured" } });
  });
});
