import { isoDate, isoQuarter } from "../../base/time.js";
import { drift } from "../../sandbox/drift.js";
import { noise, type Sample, text } from "../../sandbox/sample.js";

const BANKS: readonly [area: string, bank: string, rate: number][] = [
  ["US", "US Federal Reserve System", 3.75],
  ["XM", "European Central Bank", 2],
  ["GB", "Bank of England", 4],
  ["JP", "Bank of Japan", 0.75],
  ["CN", "People's Bank of China", 3],
  ["IN", "Reserve Bank of India", 5.5],
  ["CH", "Swiss National Bank", 0],
  ["CA", "Bank of Canada", 2.5],
  ["AU", "Reserve Bank of Australia", 3.75],
  ["KR", "Bank of Korea", 2.5],
  ["BR", "Central Bank of Brazil", 14],
  ["MX", "Bank of Mexico", 7],
  ["TR", "Central Bank of the Republic of Türkiye", 38],
  ["ZA", "South African Reserve Bank", 7],
  ["SE", "Sveriges Riksbank", 1.75],
  ["ID", "Bank Indonesia", 4.75],
];
const AREAS = [...BANKS.map(([area]) => area), "DE", "FR", "IT", "ES", "SG"];

function rowsOf(flow: string | undefined, nowMs: number): string[] | undefined {
  const now = new Date(nowMs);
  const monthsAgo = (...counts: number[]): { ms: number; step: number }[] =>
    counts
      .map((count) => (now.getUTCFullYear() - 1970) * 12 + now.getUTCMonth() - count)
      .map((step) => ({ ms: Date.UTC(1970, step), step }));
  const months = monthsAgo(3, 2, 1).map(({ ms, step }) => ({ period: isoDate(ms).slice(0, 7), step }));
  if (flow === "WS_CBPOL") {
    const rows = BANKS.flatMap(([area, bank, rate]) =>
      months.map(
        ({ period, step }) => `M,${area},"${bank}",${period},${rate + Math.round(3 * drift(area, 8 * step)) / 4}`,
      ),
    );
    return ["FREQ,REF_AREA,SOURCE_REF,TIME_PERIOD,OBS_VALUE", ...rows];
  }
  if (flow === "WS_EER") {
    const rows = AREAS.flatMap((area) =>
      ["N", "R"].flatMap((type) =>
        months.map(
          ({ period, step }) =>
            `M,${type},B,${area},${period},${(95 + 10 * noise(area, type) + 15 * drift(area, step)).toFixed(2)}`,
        ),
      ),
    );
    return ["FREQ,EER_TYPE,EER_BASKET,REF_AREA,TIME_PERIOD,OBS_VALUE", ...rows];
  }
  if (flow !== "WS_TC") return undefined;
  const rows = [...AREAS, "4T"].flatMap((area) =>
    monthsAgo(15, 12, 9).map(({ ms }) => {
      const ratio = 110 + 220 * noise(area, "credit") + 5 * noise(area, isoQuarter(ms));
      return `Q,${area},C,A,M,770,A,${isoQuarter(ms)},${ratio.toFixed(1)}`;
    }),
  );
  return ["FREQ,BORROWERS_CTY,TC_BORROWERS,TC_LENDERS,VALUATION,UNIT_TYPE,TC_ADJUST,TIME_PERIOD,OBS_VALUE", ...rows];
}

export const sample: Sample = {
  hosts: ["stats.bis.org"],
  answer({ url, nowMs }) {
    const rows = rowsOf(url.pathname.split("/").at(-2), nowMs);
    return rows && text(`${rows.join("\r\n")}\r\n`, "text/csv");
  },
};
