import { yearOf } from "../../base/time.js";
import { json, type Sample } from "../../sandbox/sample.js";
import { dollarsOf, percentOf, yearsTo } from "../../sandbox/trade-figures.js";

export const sample: Sample = {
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
