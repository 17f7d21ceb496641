import { z } from "zod";
import { parseNumber } from "../../base/numbers.js";
import { firstIndex } from "../../base/order.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { csvRows } from "../../feeds/csv.js";
import { defineFeed, type FeedIo, type Loaded } from "../../feeds/feed.js";
import { type Records, readRecords, utcTime } from "../../feeds/records.js";
import { unknownKey } from "../../feeds/unknown-key.js";
import type { Observation } from "../../models/observation.js";
import { FRED_SERIES, type Frequency, type SeriesFacts } from "../../reference/fred-series.js";
import { asFailure, Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const apiKey = credential(
  "FRED_API_KEY",
  "Adds the title and unit of every FRED series.",
  "https://fred.stlouisfed.org/docs/api/api_key.html",
);

export const fred = defineProvider({
  id: "fred",
  name: "FRED",
  url: "https://fred.stlouisfed.org",
  attribution:
    "This product uses the FRED® API but is not endorsed or certified by the Federal Reserve Bank of St. Louis.",
  licence: "FRED terms of use: series from US agencies are public domain, others need their owner's permission",
  commercialUse: "unclear",
  settings: [apiKey],
  quotas: () => [{ calls: 120, perMs: MINUTE_MS }],
  needsContact: true,
});

const api: Endpoint = { id: "api", baseUrl: "https://api.stlouisfed.org/fred/series", timeoutMs: 30 * SECOND_MS };
const download: Endpoint = { id: "csv", baseUrl: "https://fred.stlouisfed.org/graph/fredgraph.csv", concurrency: 3 };

/** A whole series, oldest first, without the dates that have no value. Read it with `observationsOf`. */
export interface FredSeries extends SeriesFacts {
  readonly id: string;
  readonly timesMs: Float64Array;
  readonly values: Float64Array;
}

/** How many observations lie between two times, both inclusive. */
export function countBetween({ timesMs }: FredSeries, startMs: number, endMs: number): number {
  const to = firstIndex(timesMs.length, (index) => (timesMs[index] as number) > endMs);
  return to - firstIndex(to, (index) => (timesMs[index] as number) >= startMs);
}

/** The latest `limit` observations between two times, both inclusive, oldest first. */
export function observationsOf(
  series: FredSeries,
  limit: number,
  startMs = -Infinity,
  endMs = Infinity,
): Observation[] {
  const { timesMs, values } = series;
  const to = firstIndex(timesMs.length, (index) => (timesMs[index] as number) > endMs);
  const from = to - Math.min(limit, countBetween(series, startMs, endMs));
  return Array.from(timesMs.subarray(from, to), (atMs, index) => ({ atMs, value: values[from + index] as number }));
}

// A holiday is "." or an empty cell. Any other text that is not a number makes the row unreadable.
const Row = z.object({
  date: utcTime,
  value: z.string().refine((text) => /^\.?$/.test(text) || parseNumber(text) !== undefined),
});
const Metadata = z.object({ id: z.string(), title: z.string(), units: z.string(), frequency_short: z.string() });
const MetadataReply = z.object({ seriess: z.tuple([Metadata], z.unknown()) });
const ErrorReply = z.object({ error_message: z.string() });
const ObservationsReply = z.object({ observations: z.array(z.unknown()) });

const FREQUENCIES: readonly [code: string, name: Frequency, leastGapDays: number, mostGapDays: number][] = [
  ["D", "daily", 1, 3],
  ["W", "weekly", 7, 7],
  ["BW", "biweekly", 14, 14],
  ["M", "monthly", 28, 31],
  ["Q", "quarterly", 90, 92],
  ["SA", "semiannual", 181, 184],
  ["A", "annual", 365, 366],
];

function toObservation(row: z.infer<typeof Row>): Observation | undefined {
  const value = parseNumber(row.value);
  return value === undefined ? undefined : { atMs: row.date, value };
}

/** From the shortest gap between the latest dates, so that holes in a series do not mislead. */
function frequencyOf(observations: readonly Observation[]): Frequency | "" {
  const times = observations.slice(-24).map(({ atMs }) => atMs);
  const gapDays = Math.min(...times.slice(1).map((atMs, index) => atMs - (times[index] as number))) / DAY_MS;
  return FREQUENCIES.find(([, , least, most]) => gapDays >= least && gapDays <= most)?.[1] ?? "";
}

function loadedSeries(
  id: string,
  records: Records<Observation>,
  facts: SeriesFacts | undefined,
  nowMs: number,
): Loaded<FredSeries> {
  const observations = records.value.sort((a, b) => a.atMs - b.atMs);
  if (observations.length === 0) throw new Failure("unreadable", "answered without any observation");
  const value = {
    id,
    ...(facts ?? { title: id, units: "", frequency: frequencyOf(observations) }),
    timesMs: Float64Array.from(observations, ({ atMs }) => atMs),
    values: Float64Array.from(observations, (observation) => observation.value),
  };
  const note = facts ? undefined : `The title and unit of ${id} need ${apiKey.name}`;
  // Some series hold projections years ahead.
  return { ...records, value, dataAtMs: observations.findLast(({ atMs }) => atMs <= nowMs)?.atMs, note };
}

async function fromApi(id: string, key: string, io: FeedIo): Promise<Loaded<FredSeries> | undefined> {
  const query = { series_id: id, api_key: key, file_type: "json" };
  const metadata = await io.fetch({ endpoint: api, query, accept: [400] }, async (reply) => {
    if (reply.status !== 400) return (await reply.json(MetadataReply)).seriess[0];
    // An unknown series and a bad key share one status.
    const { error_message: message } = await reply.json(ErrorReply);
    if (!message.includes("api_key") && /does not exist|series_id/.test(message)) return undefined;
    throw new Failure("refused", message.includes("api_key") ? `refused ${apiKey.name}` : "answered 400");
  });
  if (!metadata) return undefined;
  if (metadata.id.toUpperCase() !== id) throw new Failure("unreadable", "answered with another series");
  const { observations } = await io.json({ endpoint: api, path: "/observations", query }, ObservationsReply);
  const frequency = FREQUENCIES.find(([code]) => code === metadata.frequency_short)?.[1] ?? "";
  const facts: SeriesFacts = { title: metadata.title, units: metadata.units, frequency };
  return loadedSeries(id, await readRecords(observations, Row, toObservation), facts, io.nowMs);
}

function fromDownload(id: string, io: FeedIo): Promise<Loaded<FredSeries> | undefined> {
  const DownloadRow = z
    .record(z.string(), z.string())
    .transform((cells): unknown => ({ date: cells.observation_date ?? cells.DATE, value: cells[id] }))
    .pipe(Row);
  return io.fetch({ endpoint: download, query: { id }, accept: [404] }, async (reply) => {
    if (reply.status === 404) return undefined;
    return loadedSeries(
      id,
      await readRecords(csvRows(reply.chunks, [id]), DownloadRow, toObservation),
      FRED_SERIES.get(id),
      io.nowMs,
    );
  });
}

/** Undefined when FRED has no such series. If the keyed API fails, the keyless download is used. */
async function loadSeries(id: string, io: FeedIo): Promise<Loaded<FredSeries> | undefined> {
  const key = io.settings.get(apiKey);
  if (!key) return fromDownload(id, io);
  try {
    return await fromApi(id, key, io);
  } catch (error) {
    const loaded = await fromDownload(id, io);
    return (
      loaded && { ...loaded, note: `Read from the keyless download, as the API failed: ${asFailure(error).message}` }
    );
  }
}

/** A value is dated by the first day of its period, and some series are published several periods late. */
const MAX_AGE_DAYS: Readonly<Record<Frequency, number>> = {
  daily: 30,
  weekly: 60,
  biweekly: 90,
  monthly: 210,
  quarterly: 460,
  semiannual: 730,
  annual: 1460,
};

function maxContentAgeMs(_id: string, _fetchedAtMs: number, series: FredSeries | null): number | undefined {
  return series?.frequency ? MAX_AGE_DAYS[series.frequency] * DAY_MS : undefined;
}

const common = { provider: fred, compact: true, freshForMs: () => HOUR_MS, label: (id: string) => id };

/** A series that is known to exist, by its upper-case id. */
export const fredSeries = defineFeed<string, FredSeries>({
  id: "fred/series",
  ...common,
  maxContentAgeMs,
  plausible: {
    read: [40, 1000],
    figure: { name: "US GDP in billions of USD", within: [20_000, 100_000], of: ({ values }) => values.at(-1) },
  },
  probe: () => "GDP",
  async load(id, io) {
    const loaded = await loadSeries(id, io);
    if (!loaded) throw new Failure("unreadable", "answered that the series does not exist");
    return loaded;
  },
});

/** A series that a caller names. Null when FRED has none by that id. */
export const fredLookup = defineFeed<string, FredSeries | null>({
  id: "fred/lookup",
  ...common,
  lookup: true,
  quotaShare: 0.8,
  maxContentAgeMs,
  plausible: { read: [40, 1000] },
  probe: () => "GDPC1",
  load: async (id, io) => (await loadSeries(id, io)) ?? unknownKey(io),
});

export default {
  provider: fred,
  feeds: [fredLookup, fredSeries],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
