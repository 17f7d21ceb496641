import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import { type FundingShare, FundingShareSchema } from "../../../gen/worldmon/giving/v1/giving_pb.js";
import { round } from "../../base/numbers.js";
import { sortedBy } from "../../base/order.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, yearOf } from "../../base/time.js";
import { isEmptyList } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { readRecords } from "../../feeds/records.js";
import { countryByName } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const ochaFts = defineProvider({
  id: "ocha-fts",
  name: "UN OCHA Financial Tracking Service",
  url: "https://fts.unocha.org",
  attribution: "UN OCHA Financial Tracking Service, https://fts.unocha.org",
  licence: "CC BY",
  commercialUse: "allowed",
});

const flows: Endpoint = {
  id: "flows",
  baseUrl: "https://api.hpc.tools/v1/public/fts/flow",
  timeoutMs: MINUTE_MS,
  minIntervalMs: SECOND_MS,
  concurrency: 5,
};

export const FTS_FIRST_YEAR = 2000;
/** One more than a caller can ask for, so that truncation can be detected. */
const MAX_RANKED = 101;

const freshFor = (year: number, fetchedAtMs: number): number => (year < yearOf(fetchedAtMs) ? DAY_MS : 6 * HOUR_MS);
const dollars = z.number().transform((amount) => BigInt(Math.round(amount)));

const Totals = z.object({
  status: z.literal("ok"),
  data: z.object({ incoming: z.object({ fundingTotal: dollars, pledgeTotal: dollars.nullish() }) }),
});

/** A year's incoming money, which leaves out what agencies pass on to each other. */
export const ftsTotals = defineFeed<number, { fundingUsd: bigint; pledgedUsd: bigint | undefined }>({
  id: "ocha-fts/totals",
  provider: ochaFts,
  freshForMs: freshFor,
  label: (year) => `total of ${year}`,
  plausible: {
    read: [1, 1],
    figure: { name: "last year's funding in USD", within: [5e9, 2e11], of: ({ fundingUsd }) => fundingUsd },
  },
  probe: (nowMs) => yearOf(nowMs) - 1,
  outageIfEmpty: {
    items: "funding",
    isEmpty: ({ fundingUsd }) => fundingUsd <= 0n,
    // Only the current year can be without funding.
    applies: (previous, year, nowMs) => year < yearOf(nowMs) || Boolean(previous?.fundingUsd),
  },
  async load(year, io) {
    // The totals cover every page, so one flow is enough.
    const { incoming } = (await io.json({ endpoint: flows, query: { year, limit: 1 } }, Totals)).data;
    return { value: { fundingUsd: incoming.fundingTotal, pledgedUsd: incoming.pledgeTotal ?? undefined }, read: 1 };
  },
});

const RANKINGS = {
  donors: { groupby: "organization", report: "report1", direction: "source" },
  recipients: { groupby: "location", report: "report3", direction: "destination" },
  sectors: { groupby: "globalcluster", report: "report3", direction: "destination" },
} as const;

const Group = z.object({ direction: z.string(), singleFundingObjects: z.array(z.unknown()).default([]) });
const Report = z.object({ fundingTotals: z.object({ total: z.number(), objects: z.array(Group) }) });
const Grouped = z.object({ status: z.literal("ok"), data: z.record(z.string(), z.unknown()) });
const Entry = z.object({
  id: z.union([z.number(), z.string()]).nullish(),
  name: z.string().trim().min(1),
  totalFunding: dollars,
});

/** The largest donors, recipients or sectors of a year. */
export const ftsRanking = defineFeed<{ year: number; of: keyof typeof RANKINGS }, FundingShare[]>({
  id: "ocha-fts/ranking",
  provider: ochaFts,
  freshForMs: ({ year }, fetchedAtMs) => freshFor(year, fetchedAtMs),
  label: ({ of }) => of,
  plausible: { read: [5, 5000] },
  probe: (nowMs) => ({ year: yearOf(nowMs) - 1, of: "recipients" }),
  outageIfEmpty: {
    items: "funding",
    applies: (previous, { year }, nowMs) => year < yearOf(nowMs) || !isEmptyList(previous),
  },
  async load({ year, of }, io) {
    const { groupby, report, direction } = RANKINGS[of];
    const { data } = await io.json({ endpoint: flows, query: { year, groupby } }, Grouped);
    const { total, objects } = Report.parse(data[report]).fundingTotals;
    const entries = objects.flatMap((group) => (group.direction === direction ? group.singleFundingObjects : []));
    if (entries.length === 0 && total > 0) throw new Failure("unreadable", `answered with a total but no ${of}`);
    const records = await readRecords(entries, Entry, ({ id, name, totalFunding }) => {
      // The entry without an id is "Not specified".
      if (id === undefined || id === null || totalFunding <= 0n || total <= 0) return undefined;
      return create(FundingShareSchema, {
        name,
        country: of === "recipients" ? countryByName(name)?.alpha2 : undefined,
        fundingUsd: totalFunding,
        sharePercent: round((Number(totalFunding) / total) * 100, 2),
      });
    });
    const ranked = sortedBy(records.value, ({ fundingUsd, name }) => [-Number(fundingUsd), name]);
    return { ...records, value: ranked.slice(0, MAX_RANKED) };
  },
});

export default {
  provider: ochaFts,
  feeds: [ftsRanking, ftsTotals],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
