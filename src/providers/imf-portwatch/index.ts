import { z } from "zod";
import { DAY_MS, HOUR_MS, isoDate, SECOND_MS } from "../../base/time.js";
import { always } from "../../feeds/empty-rule.js";
import { defineFeed, type FeedIo } from "../../feeds/feed.js";
import { maybeText, newest, readRecords } from "../../feeds/records.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const imfPortwatch = defineProvider({
  id: "imf-portwatch",
  name: "IMF PortWatch",
  url: "https://portwatch.imf.org",
  attribution: "IMF PortWatch (portwatch.imf.org); UN Global Platform",
  licence: "IMF terms of use: commercial reuse may need permission",
  commercialUse: "unclear",
});

const daily: Endpoint = {
  id: "daily",
  baseUrl:
    "https://services9.arcgis.com/weJ1QsnbMYJlCHdG/arcgis/rest/services/Daily_Chokepoints_Data/FeatureServer/0/query",
  timeoutMs: 45 * SECOND_MS,
};

/** A year, a week, and a month for late publication. */
const DAYS_READ = 400;
const MAX_PAGES = 30;

/** Ships a day, by the day's start in UTC. */
export type DailyTransits = Map<number, number>;

const Page = z.object({ features: z.array(z.unknown()), exceededTransferLimit: z.boolean().optional() });
const Envelope = z.union([z.object({ error: z.object({ code: z.number(), message: maybeText }) }), Page]);
// The `date` column has changed both type and name, and these three have not.
const Row = z.object({
  attributes: z.object({
    portid: z.string(),
    year: z.int().min(2000).max(9999),
    month: z.int().min(1).max(12),
    day: z.int().min(1).max(31),
    n_total: z.number().nonnegative().nullable(),
  }),
});

function readPage(offset: number, io: FeedIo): Promise<z.infer<typeof Page>> {
  const query = {
    where: `date >= TIMESTAMP '${isoDate(io.nowMs - DAYS_READ * DAY_MS)} 00:00:00'`,
    outFields: "portid,year,month,day,n_total",
    ...{ orderByFields: "ObjectId", resultOffset: offset, resultRecordCount: 1000, f: "json" },
  };
  return io.fetch({ endpoint: daily, query }, async (reply) => {
    // Errors come with status 200.
    const answer = await reply.json(Envelope);
    if ("error" in answer) {
      const { code, message } = answer.error;
      throw new Failure(code === 429 ? "rate_limited" : "unreadable", `answered ${code} (${message.slice(0, 100)})`);
    }
    // This happens under load, so it is reported as "unreachable", which is retried once.
    if (answer.features.length === 0) throw new Failure("unreachable", "answered with an empty page", { status: 200 });
    return answer;
  });
}

/** Each chokepoint's daily transits, by its `portid`. */
export const portwatchTransits = defineFeed<null, Map<string, DailyTransits>>({
  id: "imf-portwatch/transits",
  provider: imfPortwatch,
  freshForMs: () => 12 * HOUR_MS,
  maxContentAgeMs: () => 30 * DAY_MS,
  plausible: { read: [500, 30_000] },
  probe: () => null,
  outageIfEmpty: always("counts"),
  async load(_, io) {
    const rows: unknown[] = [];
    for (let pages = 0, hasMore = true; hasMore; pages++) {
      if (pages === MAX_PAGES) throw new Failure("unreadable", `answered with more than ${MAX_PAGES} pages`);
      const { features, exceededTransferLimit = false } = await readPage(rows.length, io);
      rows.push(...features);
      hasMore = exceededTransferLimit;
    }
    const records = await readRecords(rows, Row, ({ attributes: { portid, year, month, day, n_total: ships } }) =>
      ships === null ? undefined : { portid, dayMs: Date.UTC(year, month - 1, day), ships },
    );
    const value = new Map<string, DailyTransits>();
    for (const { portid, dayMs, ships } of records.value)
      value.set(portid, (value.get(portid) ?? new Map<number, number>()).set(dayMs, ships));
    return { ...records, value, dataAtMs: newest(records.value, ({ dayMs }) => dayMs) };
  },
});

export default {
  provider: imfPortwatch,
  feeds: [portwatchTransits],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
