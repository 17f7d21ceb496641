import { yearOf } from "../../base/time.js";
import { ENERGY_COMMODITIES } from "../../reference/energy.js";
import { sampleSeries } from "../../sandbox/economic-series.js";
import { json, type Sample } from "../../sandbox/sample.js";

/** Gigawatts in the latest year, and the growth that each year brought. */
const CAPACITIES = new Map(
  Object.entries({
    SOL: [125, 1.3],
    WND: [152, 1.15],
    COL: [172, 0.975],
    NG: [510, 1.02],
    NUC: [97, 1],
    HYC: [80, 1],
    PET: [28, 0.975],
    GEO: [2.7, 1.01],
    BAT: [27, 1.6],
  }),
);

function capacityRows(sources: string[], nowMs: number): object[] {
  const lastYear = yearOf(nowMs) - 2;
  return Array.from({ length: 30 }).flatMap((_, yearsAgo) =>
    sources.map((source) => {
      const [gigawatts = 1, growth = 1] = CAPACITIES.get(source) ?? [];
      return {
        period: String(lastYear - yearsAgo),
        stateId: "US",
        producertypeid: "TOT",
        energysourceid: source,
        capability: ((gigawatts * 1000) / growth ** yearsAgo).toFixed(1),
        "capability-units": "megawatts",
      };
    }),
  );
}

function priceRows(series: string | null, length: number, nowMs: number): object[] {
  const commodity = ENERGY_COMMODITIES.find(({ eia }) => eia.series === series);
  const days = commodity ? sampleSeries(commodity.fredSeries, nowMs).filter(({ value }) => value) : [];
  return days
    .reverse()
    .slice(0, length)
    .map(({ date, value }) => ({ period: date, series, value }));
}

export const sample: Sample = {
  hosts: ["api.eia.gov"],
  answer({ url: { pathname, searchParams: query }, nowMs }) {
    const data = pathname.includes("/capability/")
      ? capacityRows(query.getAll("facets[energysourceid][]"), nowMs)
      : priceRows(query.get("facets[series][]"), Number(query.get("length")), nowMs);
    return json({
      response: { total: String(data.length), data },
      request: { params: { api_key: query.get("api_key") } },
    });
  },
};
