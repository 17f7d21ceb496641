import { z } from "zod";
import { DAY_MS, SECOND_MS } from "../../base/time.js";
import { afterItems } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { type Records, readRecords } from "../../feeds/records.js";
import { loadedYears, type YearValue } from "../../models/annual-series.js";
import type { Economy } from "../../reference/economies.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import { parseJson } from "../../upstream/reply.js";
import type { ProviderModule } from "../module.js";

export const wits = defineProvider({
  id: "wits",
  name: "World Integrated Trade Solution",
  url: "https://wits.worldbank.org",
  attribution: "World Bank WITS, with UN Comtrade (trade) and UNCTAD TRAINS (tariffs)",
  licence: "WITS terms of use, and those of its sources",
  commercialUse: "unclear",
});

const tradeStats: Endpoint = {
  id: "tradestats",
  baseUrl: "https://wits.worldbank.org/API/V1/SDMX/V21/datasource",
  timeoutMs: 90 * SECOND_MS,
  minIntervalMs: 600,
  maxQueue: 30,
};

const OLD_CODES: Readonly<Record<string, string>> = {
  RO: "ROM",
  RS: "SER",
  CD: "ZAR",
  SD: "SUD",
  ME: "MNT",
  TL: "TMP",
};
const GROUPS = (
  "01-05_Animal 06-15_Vegetable 16-24_FoodProd 25-26_Minerals 27-27_Fuels 28-38_Chemicals 39-40_PlastiRub " +
  "41-43_HidesSkin 44-49_Wood 50-63_TextCloth 64-67_Footwear 68-71_StoneGlas 72-83_Metals 84-85_MachElec " +
  "86-89_Transport 90-99_Miscellan"
).split(" ");

/** Trade is in thousands of dollars, and tariffs in percent. */
const TOPICS = {
  trade: { dataset: "trade", indicators: ["XPRT-TRD-VL", "MPRT-TRD-VL"] },
  tariffs: { dataset: "tariff", indicators: ["MFN-SMPL-AVRG", "AHS-SMPL-AVRG"] },
  "bound rates": { dataset: "tariff", indicators: ["BND-SMPL-AVRG"] },
};

export interface WitsKey {
  topic: keyof typeof TOPICS;
  reporter: string;
  partner: string;
  product: string;
}

export interface WitsValue extends YearValue {
  indicator: string;
}

/** WITS has groups of chapters, so `product` is the group that holds the chapter. */
export function witsKey(topic: WitsKey["topic"], reporter: Economy, partner: Economy, chapter: string): WitsKey {
  const codeOf = ({ alpha2, alpha3 }: Economy): string => (OLD_CODES[alpha2] ?? alpha3).toLowerCase();
  const product = (chapter && GROUPS.find((group) => chapter <= group.slice(3, 5))) || "Total";
  return { topic, reporter: codeOf(reporter), partner: codeOf(partner), product };
}

const Dimension = z.object({ id: z.string(), values: z.array(z.object({ id: z.string() })) });
const Series = z.object({ observations: z.record(z.string(), z.unknown()) });
const Sdmx = z.object({
  dataSets: z.tuple([z.object({ series: z.record(z.string(), Series) })], z.unknown()),
  structure: z.object({ dimensions: z.object({ series: z.array(Dimension), observation: z.tuple([Dimension]) }) }),
});
const Cell = z.object({
  REPORTER: z.string().toLowerCase(),
  PARTNER: z.string().toLowerCase(),
  PRODUCTCODE: z.string(),
  INDICATOR: z.string(),
  year: z.string().regex(/^\d{4}$/),
  observation: z.tuple([z.number().nullable()], z.unknown()),
});

/** Keys index the dimensions by their place in the list: the `keyPosition` that they declare is wrong. */
function readSdmx({ dataSets, structure }: z.infer<typeof Sdmx>, key: WitsKey): Promise<Records<WitsValue>> {
  const { series, observation } = structure.dimensions;
  const cells = Object.entries(dataSets[0].series).flatMap(([position, { observations }]) => {
    const indexes = position.split(":").map(Number);
    const names = Object.fromEntries(series.map(({ id, values }, at) => [id, values[indexes[at] ?? -1]?.id]));
    return Object.entries(observations).map(([index, values]) => ({
      ...names,
      year: observation[0].values[Number(index)]?.id,
      observation: values,
    }));
  });
  return readRecords(cells, Cell, ({ REPORTER, PARTNER, PRODUCTCODE, INDICATOR, year, observation: [value] }) => {
    if (REPORTER !== key.reporter) throw new Error("another reporter's figure");
    const isAsked = PARTNER === key.partner && PRODUCTCODE === key.product;
    return isAsked && value !== null ? { indicator: INDICATOR, year: Number(year), value } : undefined;
  });
}

/** Every year of a topic's indicators. */
export const witsSeries = defineFeed<WitsKey, WitsValue[]>({
  id: "wits/series",
  provider: wits,
  lookup: true,
  keepForMs: 365 * DAY_MS,
  freshForMs: () => 7 * DAY_MS,
  label: ({ topic }) => topic,
  plausible: { read: [5, 2000] },
  probe: () => ({ topic: "trade", reporter: "usa", partner: "wld", product: "Total" }),
  outageIfEmpty: afterItems("figures"),
  async load(key, io) {
    const { topic, reporter, partner, product } = key;
    const { dataset, indicators } = TOPICS[topic];
    const path = `/tradestats-${dataset}/reporter/${reporter}/year/all/partner/${partner}/product/${product}/indicator/${indicators.join(";")}`;
    const request = { endpoint: tradeStats, path, query: { format: "JSON" }, accept: [400, 404] };
    const sdmx = await io.fetch(request, async (reply) => {
      const body = await reply.text();
      // WITS may not offer bound rates, so a refusal of them is not an outage.
      if (body.includes("NoRecordsFound") || (reply.status >= 400 && topic === "bound rates")) return undefined;
      if (reply.status >= 400) throw new Failure("refused", `answered ${reply.status}`, { status: reply.status });
      return Sdmx.parse(await parseJson(body));
    });
    return loadedYears(sdmx ? await readSdmx(sdmx, key) : { value: [], read: 0, dropped: 0 });
  },
});

export default { provider: wits, feeds: [witsSeries], sample: () => import("./sample.js") } satisfies ProviderModule;
