import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("unhcr", () => {
  async function latest() {
    const pairs = recording("unhcr", "population-2024-pairs-rebuilt.json");
    const { ok, upstream } = await startApi();
    upstream.answer("api.unhcr.org", recording("unhcr", "population-empty.json"));
    upstream.answer("year=2024", pairs);
    const { summary } = await ok("displacement/get-displacement-summary");
    return { summary, upstream, rows: pairs.json().items };
  }

  test("steps back to the latest year, whose totals are the sums of its rows", async () => {
    const { summary, upstream } = await latest();
    expect(summary.year).toBe(2024);
    expect(summary.global_totals).toMatchObject({
      refugees: 29_407_988,
      asylum_seekers: 6_896_862,
      idps: 68_098_113,
      stateless: 4_246_510,
      total: 108_649_473,
    });
    expect(upstream.requests.map(({ url }) => url.href)).toEqual(
      [2026, 2025, 2024].map(
        (year) =>
          `https://api.unhcr.org/population/v1/population/?year=${year}&coo_all=true&coa_all=true&limit=10000&page=1`,
      ),
    );
  });

  test("reads ISO codes, not UNHCR's own, and counts the stateless where they live", async () => {
    const { summary, rows } = await latest();
    const total = (field, side, code) =>
      rows.filter((row) => row[side] === code).reduce((sum, row) => sum + (Number(row[field]) || 0), 0);
    for (const [code, iso] of Object.entries({ AT: "AUT", AU: "AUS", EG: "EGY", BD: "BGD", VE: "VEN", NA: "NAM" })) {
      expect(summary.countries.find((country) => country.code === code)).toMatchObject({
        refugees: total("refugees", "coo_iso", iso),
        others_in_need: total("oip", "coo_iso", iso),
        host_refugees: total("refugees", "coa_iso", iso),
        stateless: total("stateless", "coa_iso", iso),
      });
    }
    const codes = new Set(rows.flatMap((row) => [row.coo_iso, row.coa_iso]));
    expect(summary.countries).toHaveLength(codes.size - ["XXA", "UNK", "TIB"].length);
    expect(summary.top_flows[0]).toMatchObject({ origin_code: "AF", asylum_code: "IR" });
  });
});
