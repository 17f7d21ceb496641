import { z } from "zod";
import { type Position, sortedBy } from "../../base/order.js";
import { DAY_MS, SECOND_MS, yearOf } from "../../base/time.js";
import { afterItems, always } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { maybeText, newest, readRecords } from "../../feeds/records.js";
import { unknownKey } from "../../feeds/unknown-key.js";
import { countryByCode, countryByName } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const worldBank = defineProvider({
  id: "world-bank",
  name: "World Bank Indicators",
  url: "https://data.worldbank.org",
  attribution: "World Bank, World Development Indicators",
  licence: "CC BY 4.0; a few indicators carry third-party terms",
  commercialUse: "allowed",
});

const indicators: Endpoint = {
  id: "indicators",
  baseUrl: "https://api.worldbank.org/v2/country",
  timeoutMs: 30 * SECOND_MS,
};

/** One year's value for one country. Years without a value have no record. */
export interface IndicatorValue {
  /** Alpha-2, or JG for the Channel Islands. */
  countryCode: string;
  countryName: string;
  indicatorCode: string;
  indicatorName: string;
  year: number;
  value: number;
}

const Named = z.object({ id: z.string().min(1), value: maybeText });
const Row = z.object({
  indicator: Named,
  country: Named,
  date: z.string().regex(/^\d{4}/),
  value: z.number().nullable(),
});
const Envelope = z.union([
  z.tuple([z.object({ pages: z.coerce.number() }), z.array(z.unknown()).nullable()]),
  z.tuple([z.object({ message: z.array(z.object({ id: z.string(), key: maybeText })).min(1) })]),
]);
/** "Invalid value" and "indicator not found", which come with status 200 like every other error. */
const UNKNOWN_MESSAGES = ["120", "175"];
const RECENT_YEARS = 5;

/** The one economy of the Bank's that has no ISO code, as it joins two territories that do. */
export const CHANNEL_ISLANDS = { alpha2: "JG", name: "Channel Islands", members: ["JE", "GG"] };

/** Undefined for a region or an income group. Some of the Bank's databases have codes of their own, so names count too. */
function economyOf({ id, value: name }: z.infer<typeof Named>): { alpha2: string; name: string } | undefined {
  if (id === CHANNEL_ISLANDS.alpha2 || name === CHANNEL_ISLANDS.name) return CHANNEL_ISLANDS;
  return countryByCode(id) ?? countryByName(name);
}

type Values = Loaded<IndicatorValue[]>;

/** Undefined when the Bank does not know the indicator or the country. */
async function loadValues(
  io: FeedIo,
  area: string,
  indicator: string,
  when: Record<string, number>,
): Promise<Values | undefined> {
  const path = `/${encodeURIComponent(area)}/indicator/${encodeURIComponent(indicator)}`;
  const [head, rows] = await io.json(
    { endpoint: indicators, path, query: { format: "json", per_page: 20000, ...when } },
    Envelope,
  );
  if ("message" in head) {
    if (head.message.every(({ id }) => UNKNOWN_MESSAGES.includes(id))) return undefined;
    throw new Failure("unreadable", `answered with an error (${head.message[0]?.key.slice(0, 100)})`);
  }
  let note: string | undefined;
  const records = await readRecords(rows ?? [], Row, ({ indicator, country, date, value }) => {
    // `all` mixes in regions and income groups, with ids that look like country codes.
    const known = economyOf(country);
    if (date.length > 4) note = "Quarterly and monthly values are left out";
    if (value === null || date.length > 4 || (!known && area === "all")) return undefined;
    const names = { countryName: known?.name ?? country.value, indicatorName: indicator.value };
    return {
      countryCode: known?.alpha2 ?? country.id,
      indicatorCode: indicator.id,
      ...names,
      year: Number(date),
      value,
    };
  });
  const partial = head.pages > 1 ? "Only the first 20,000 rows were read" : undefined;
  return { ...records, note, partial };
}

export const economyPosition = ({ countryCode }: IndicatorValue): Position => [countryCode, ""];

function withValues(loaded: Values, value: IndicatorValue[], nowMs: number): Values {
  const thisYear = yearOf(nowMs);
  const past = value.filter(({ year }) => year <= thisYear);
  const notes = [loaded.note, past.length < value.length && `Values for years after ${thisYear} are projections`];
  const note = notes.filter(Boolean).join(". ") || undefined;
  return { ...loaded, value, note, dataAtMs: newest(past, ({ year }) => Date.UTC(year, 0, 1)) };
}

async function loadEconomies(io: FeedIo, indicator: string, year?: number): Promise<Values | undefined> {
  let loaded = await loadValues(io, "all", indicator, year === undefined ? { mrnev: 1 } : { date: year });
  if (!loaded && year === undefined) {
    // Some indicators refuse `mrnev`, the most recent value that is not empty.
    loaded = await loadValues(io, "all", indicator, { mrv: RECENT_YEARS });
    if (loaded) loaded.note = `Only the latest ${RECENT_YEARS} years were searched`;
  }
  if (!loaded) return undefined;
  const wanted = loaded.value.filter((row) => year === undefined || row.year === year);
  return withValues(
    loaded,
    sortedBy(
      wanted.sort((a, b) => b.year - a.year),
      economyPosition,
    ),
    io.nowMs,
  );
}

const common = { provider: worldBank, freshForMs: () => DAY_MS, keepForMs: 365 * DAY_MS };

/** Each economy's latest value of an indicator that is known to exist, such as SP.POP.TOTL, ordered by country. */
export const worldBankLatest = defineFeed<string, IndicatorValue[]>({
  id: "world-bank/latest",
  ...common,
  // A year is dated by its first day, and its figures can take years to come.
  maxContentAgeMs: () => 5 * 365 * DAY_MS,
  label: (indicator) => indicator,
  plausible: {
    read: [150, 1500],
    figure: {
      name: "the US population",
      within: [3e8, 5e8],
      of: (rows) => rows?.findLast(({ countryCode }) => countryCode === "US")?.value,
    },
  },
  probe: () => "SP.POP.TOTL",
  outageIfEmpty: always("values"),
  load: async (indicator, io) => (await loadEconomies(io, indicator)) ?? { value: [], read: 0 },
});

/** Each economy's value in one year, or its latest, of an indicator that a caller names. Null for an unknown one. */
export const worldBankLookup = defineFeed<{ indicator: string; year?: number }, IndicatorValue[] | null>({
  id: "world-bank/lookup",
  ...common,
  lookup: true,
  plausible: {
    read: [150, 1500],
    figure: {
      name: "US GDP in USD",
      within: [2e13, 1e14],
      of: (rows) => rows?.findLast(({ countryCode }) => countryCode === "US")?.value,
    },
  },
  probe: () => ({ indicator: "NY.GDP.MKTP.CD" }),
  outageIfEmpty: afterItems("values"),
  load: async ({ indicator, year }, io) => (await loadEconomies(io, indicator, year)) ?? unknownKey(io),
});

/**
 * Every year of one indicator for one country (alpha-2, or the Bank's id of a group, such as EU), oldest first.
 * Null when the Bank knows no such country or indicator.
 */
export const worldBankHistory = defineFeed<{ indicator: string; country: string }, IndicatorValue[] | null>({
  id: "world-bank/history",
  ...common,
  lookup: true,
  label: ({ indicator }) => indicator,
  plausible: {
    read: [20, 150],
    figure: {
      name: "the US population",
      within: [1.5e8, 5e8],
      of: (rows) => rows?.findLast(({ countryCode }) => countryCode === "US")?.value,
    },
  },
  probe: () => ({ indicator: "SP.POP.TOTL", country: "US" }),
  outageIfEmpty: afterItems("values"),
  async load({ indicator, country }, io) {
    const loaded = await loadValues(io, country, indicator, {});
    return loaded
      ? withValues(
          loaded,
          sortedBy(loaded.value, ({ year }) => [year, ""]),
          io.nowMs,
        )
      : unknownKey(io);
  },
});

export default {
  provider: worldBank,
  feeds: [worldBankHistory, worldBankLatest, worldBankLookup],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
