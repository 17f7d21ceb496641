import { z } from "zod";
import { sortedBy } from "../../base/order.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../base/time.js";
import { always } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { maybeNumber, newest, readRecords, utcTime } from "../../feeds/records.js";
import type { Observation } from "../../models/observation.js";
import { ENERGY_SOURCES, type EnergyCommodity } from "../../reference/energy.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { UpstreamRequest } from "../../upstream/request.js";
import type { ProviderModule } from "../module.js";

const apiKey = credential(
  "EIA_API_KEY",
  "Unlocks generating capacity, and takes energy prices from their source.",
  "https://www.eia.gov/opendata/register.php",
);

export const eia = defineProvider({
  id: "eia",
  name: "US Energy Information Administration",
  url: "https://www.eia.gov",
  attribution: "U.S. Energy Information Administration",
  licence: "US public domain",
  commercialUse: "allowed",
  settings: [apiKey],
  quotas: () => [{ calls: 9000, perMs: HOUR_MS }],
});

const api: Endpoint = { id: "api", baseUrl: "https://api.eia.gov/v2", minIntervalMs: 200, timeoutMs: 30 * SECOND_MS };

// The reply also echoes our API key, which this schema strips.
const Envelope = z.object({ response: z.object({ data: z.array(z.unknown()) }) });
const Price = z.object({ period: utcTime, series: z.string(), value: maybeNumber });
const Capability = z.object({
  period: z.string().regex(/^\d{4}$/),
  stateId: z.string(),
  producertypeid: z.string(),
  energysourceid: z.string(),
  capability: maybeNumber,
  "capability-units": z.literal("megawatts"),
});

async function newestRows(io: FeedIo, route: string, filters: UpstreamRequest["query"]): Promise<unknown[]> {
  const query = {
    api_key: io.settings.get(apiKey),
    ...filters,
    "sort[0][column]": "period",
    "sort[0][direction]": "desc",
  };
  return (await io.json({ endpoint: api, path: `/${route}/data/`, query }, Envelope)).response.data;
}

/** The latest few daily spot prices, oldest first. */
export const eiaPrices = defineFeed<EnergyCommodity["eia"], Observation[]>({
  id: "eia/prices",
  provider: eia,
  needs: [apiKey],
  freshForMs: () => HOUR_MS,
  // Daily prices are published once a week.
  maxContentAgeMs: () => 21 * DAY_MS,
  label: ({ series }) => series,
  plausible: {
    read: [5, 10],
    figure: { name: "WTI in USD a barrel", within: [5, 500], of: (prices) => prices.at(-1)?.value },
  },
  probe: () => ({ route: "petroleum/pri/spt", series: "RWTC" }),
  outageIfEmpty: always("prices"),
  async load({ route, series }, io) {
    const rows = await newestRows(io, route, {
      frequency: "daily",
      "data[0]": "value",
      "facets[series][]": series,
      length: 10,
    });
    const records = await readRecords(rows, Price, ({ period, value, ...row }) =>
      row.series === series && value !== undefined && period <= io.nowMs ? { atMs: period, value } : undefined,
    );
    const value = sortedBy(records.value, ({ atMs }) => [atMs, ""]);
    return { ...records, value, dataAtMs: value.at(-1)?.atMs };
  },
});

export interface Capacity {
  source: string;
  year: number;
  capacityMw: number;
}

/** On this route solar is SOL, though SUN elsewhere. */
const eiaCodeOf = (source: string): string => (source === "SUN" ? "SOL" : source);

/** US totals for ENERGY_SOURCES, oldest first. */
export const eiaCapacity = defineFeed<null, Capacity[]>({
  id: "eia/capacity",
  provider: eia,
  needs: [apiKey],
  keepForMs: 365 * DAY_MS,
  freshForMs: () => DAY_MS,
  // A year is dated by its first day, and is published late in the next.
  maxContentAgeMs: () => 4 * 365 * DAY_MS,
  plausible: { read: [20, 5000] },
  probe: () => null,
  outageIfEmpty: always("US totals"),
  async load(_, io) {
    const sources = new Map([...ENERGY_SOURCES.keys()].map((source) => [eiaCodeOf(source), source]));
    const rows = await newestRows(io, "electricity/state-electricity-profiles/capability", {
      frequency: "annual",
      "data[0]": "capability",
      "facets[stateId][]": "US",
      "facets[producertypeid][]": "TOT",
      "facets[energysourceid][]": [...sources.keys()],
      length: 5000,
    });
    const records = await readRecords(rows, Capability, ({ capability, ...row }) => {
      const source = sources.get(row.energysourceid);
      // The table holds states and sectors beside their totals, and EIA ignores a filter that it does not know.
      const isTotal = row.stateId === "US" && row.producertypeid === "TOT";
      return source && isTotal && capability !== undefined
        ? { source, year: Number(row.period), capacityMw: capability }
        : undefined;
    });
    const value = sortedBy(records.value, ({ year, source }) => [year, source]);
    return {
      ...records,
      value,
      dataAtMs: newest(value, ({ year }) => Date.UTC(year, 0, 1)),
      note: "It covers the United States only",
    };
  },
});

export default {
  provider: eia,
  feeds: [eiaCapacity, eiaPrices],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
