import { z } from "zod";
import { DAY_MS, SECOND_MS, yearOf } from "../../base/time.js";
import { afterItems } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeText, readRecords } from "../../feeds/records.js";
import { loadedYears, type YearValue } from "../../models/annual-series.js";
import type { Economy } from "../../reference/economies.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const unComtrade = defineProvider({
  id: "un-comtrade",
  name: "UN Comtrade",
  url: "https://comtradeplus.un.org",
  attribution: "UN Comtrade",
  licence: "UN Comtrade terms of use: republishing in bulk or for a fee needs permission",
  commercialUse: "unclear",
});

// Calls one second apart, its stated pace, are often refused.
const preview: Endpoint = {
  id: "preview",
  baseUrl: "https://comtradeapi.un.org/public/v1/preview/C/A/HS",
  timeoutMs: 30 * SECOND_MS,
  minIntervalMs: 2 * SECOND_MS,
  concurrency: 1,
  maxQueue: 80,
};

/** Where its numbers differ from the WTO's. A wrong number gets the same answer as a year without trade. */
// biome-ignore format: a table
const CODES: Readonly<Record<string, number>> = {
  US: 842, FR: 251, IN: 699, CH: 757, NO: 579, TW: 490, EU: 97, RS: 688, ME: 499, SD: 729,
};

export function comtradeCode({ alpha2, code }: Economy): number {
  return CODES[alpha2] ?? Number(code);
}

/** Exports (X) or imports (M), in dollars. */
export interface ComtradeValue extends YearValue {
  flow: "X" | "M";
}

const SearchResult = z.object({ data: z.array(z.unknown()), error: maybeText });
const Row = z.object({
  refYear: z.int(),
  partnerCode: z.int(),
  flowCode: z.string(),
  cmdCode: z.string(),
  primaryValue: z.number().nullable(),
});

/** One year, which is all that a call without a key can ask for. `product` is TOTAL or an HS code. */
export const comtradeYear = defineFeed<
  { reporter: number; partner: number; product: string; year: number },
  ComtradeValue[]
>({
  id: "un-comtrade/year",
  provider: unComtrade,
  lookup: true,
  keepForMs: 365 * DAY_MS,
  freshForMs: ({ year }, fetchedAtMs) => (yearOf(fetchedAtMs) - year > 2 ? 90 : 7) * DAY_MS,
  label: ({ year }) => String(year),
  plausible: {
    read: [2, 500],
    figure: {
      name: "a year of US exports in USD",
      within: [1e12, 1e13],
      of: (flows) => flows.find(({ flow }) => flow === "X")?.value,
    },
  },
  probe: (nowMs) => ({ reporter: 842, partner: 0, product: "TOTAL", year: yearOf(nowMs) - 2 }),
  outageIfEmpty: afterItems("figures"),
  async load({ reporter, partner, product, year }, io) {
    const query = {
      ...{ reporterCode: reporter, partnerCode: partner, period: year, flowCode: "X,M", cmdCode: product },
      // Without these, each mode of transport and customs procedure has a row beside the total.
      ...{ partner2Code: 0, customsCode: "C00", motCode: 0 },
    };
    const { data, error } = await io.json({ endpoint: preview, query }, SearchResult);
    if (error) throw new Failure("unreadable", `answered with an error (${error.slice(0, 100)})`);
    // Another reporter's rows are a fault, and must not be kept as "no trade".
    const OwnRow = Row.extend({ reporterCode: z.literal(reporter) });
    const records = await readRecords(data, OwnRow, (row): ComtradeValue | undefined => {
      const { flowCode: flow, primaryValue: value } = row;
      const isAsked = row.partnerCode === partner && row.cmdCode === product;
      return isAsked && row.refYear === year && (flow === "X" || flow === "M") && value !== null
        ? { flow, year, value }
        : undefined;
    });
    if (new Set(records.value.map(({ flow }) => flow)).size < records.value.length)
      throw new Failure("unreadable", "answered with several figures for one flow");
    return loadedYears(records);
  },
});

export default {
  provider: unComtrade,
  feeds: [comtradeYear],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
