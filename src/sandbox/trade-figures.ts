import { round } from "../base/numbers.js";
import { yearOf } from "../base/time.js";
import { json, noise, type Sample, type SampleReply } from "./sample.js";

const yearsTo = (last: number): number[] => Array.from({ length: 32 }, (_, back) => last - back);

function dollarsOf(year: number, isTotal: boolean, ...seeds: (string | number)[]): number {
  const size = (isTotal ? 2e12 : 1e11) * (0.3 + noise(...seeds));
  return Math.round(size * 1.04 ** (year - 2025) * (0.94 + 0.12 * noise(year, ...seeds)));
}

function percentOf(year: number, indicator: string, ...seeds: string[]): number {
  const factor = /BND|_B_/.test(indicator) ? 2 : indicator.startsWith("AHS") ? 0.7 : 1;
  return round(factor * (2 + 9 * noise(...seeds)) * 0.99 ** (year - 2025) * (0.97 + 0.06 * noise(year, ...seeds)), 2);
}

export function wtoTimeseries(query: URLSearchParams, nowMs: number): SampleReply {
  const { i = "", r = "", pc = "", ps } = Object.fromEntries(query);
  const isTrade = i.startsWith("ITS");
  const lastYear = yearOf(nowMs) - 1;
  const Dataset = (ps ? yearsTo(lastYear) : [lastYear]).map((year) => ({
    IndicatorCode: i,
    ReportingEconomyCode: r,
    UnitCode: isTrade ? "USM" : "PCT",
    Year: ps ? year : null,
    Value: isTrade ? Math.round(dollarsOf(year, true, i, r) / 1e6) : percentOf(year, i, r, pc),
  }));
  return json({ Dataset });
}

export const wits: Sample = {
  hosts: ["wits.worldbank.org"],
  answer({ url, nowMs }) {
    const part = (name: string): string => new RegExp(`/${name}/([^/]+)`).exec(url.pathname)?.[1] ?? "";
    const [reporter, partner, product] = [part("reporter"), part("partner"), part("product")];
    const indicators = part("indicator").split(";");
    const years = yearsTo(yearOf(nowMs) - 3);
    const figureOf = (indicator: string, year: number): number =>
      indicator.endsWith("TRD-VL")
        ? dollarsOf(year, partner === "wld" && product === "Total", indicator, reporter, partner, product) / 1000
        : percentOf(year, indicator, reporter, partner, product);
    const series = indicators.map((indicator, index) => [
      `0:0:0:0:${index}`,
      { observations: { ...years.map((year) => [figureOf(indicator, year), 0]) } },
    ]);
    const dimension = (id: string, ...values: string[]): object => ({ id, values: values.map((id) => ({ id })) });
    const dimensions = {
      series: [
        dimension("FREQ", "A"),
        dimension("REPORTER", reporter.toUpperCase()),
        dimension("PARTNER", partner.toUpperCase()),
        dimension("PRODUCTCODE", product),
        dimension("INDICATOR", ...indicators),
      ],
      observation: [dimension("TIME_PERIOD", ...years.map(String))],
    };
    return json({ dataSets: [{ series: Object.fromEntries(series) }], structure: { dimensions } });
  },
};

export const unComtrade: Sample = {
  hosts: ["comtradeapi.un.org"],
  answer({ url, nowMs }) {
    const { reporterCode = "", partnerCode = "", period, cmdCode = "" } = Object.fromEntries(url.searchParams);
    const refYear = Number(period);
    const isTotal = partnerCode === "0" && cmdCode === "TOTAL";
    const data = (refYear < yearOf(nowMs) - 1 ? ["X", "M"] : []).map((flowCode) => ({
      ...{ refYear, reporterCode: Number(reporterCode), partnerCode: Number(partnerCode), flowCode, cmdCode },
      primaryValue: dollarsOf(refYear, isTotal, flowCode, reporterCode, partnerCode, cmdCode),
    }));
    return json({ count: data.length, data, error: "" });
  },
};
