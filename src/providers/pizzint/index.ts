import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type IndexLocation,
  IndexLocationSchema,
  type IndexStatus,
  IndexStatusSchema,
  type TensionPair,
  TensionPairSchema,
  Trend,
} from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { parseNumber, roundedChange } from "../../base/numbers.js";
import { compactTime, DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { always } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { countryByCode } from "../../reference/countries.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const pizzint = defineProvider({
  id: "pizzint",
  name: "PizzINT",
  url: "https://www.pizzint.watch/",
  attribution: "PizzINT, pizzint.watch; its tension figures derive from the GDELT Project",
  licence: "None is published; the API is undocumented",
  commercialUse: "unclear",
});

const dashboard: Endpoint = { id: "dashboard", baseUrl: "https://www.pizzint.watch/api/dashboard-data" };
const tension: Endpoint = { id: "tension", baseUrl: "https://www.pizzint.watch/api/gdelt/batch" };
const headers = { accept: "application/json" };

const LABELS = ["", "busiest", "very busy", "busy", "slightly busy", "quiet"];

const Dashboard = z.object({
  success: z.literal(true),
  data: z.array(z.unknown()),
  defcon_level: z.int().min(1).max(5),
  overall_index: maybeNumber,
  active_spikes: z.int32().nonnegative().nullish(),
  timestamp: utcTime,
  data_freshness: maybeText,
});
const Venue = z.object({
  place_id: z.string().min(1),
  name: z.string(),
  address: maybeText,
  current_popularity: maybeNumber,
  percentage_of_usual: maybeNumber,
  is_spike: z.boolean().nullish(),
  is_closed_now: z.boolean().nullish(),
  recorded_at: utcTime.optional().catch(undefined),
});

function toLocation(venue: z.infer<typeof Venue>): IndexLocation {
  // The address is a map link, in which the "@" position is only the centre of the view.
  const [, latitude, longitude] = /!3d(-?[\d.]+)!4d(-?[\d.]+)/.exec(venue.address) ?? [];
  return create(IndexLocationSchema, {
    id: venue.place_id,
    name: venue.name,
    location: reportedPoint(parseNumber(latitude), parseNumber(longitude)),
    currentPopularity: venue.current_popularity,
    percentageOfUsual: venue.percentage_of_usual,
    isSpike: venue.is_spike ?? false,
    isOpen: typeof venue.is_closed_now === "boolean" ? !venue.is_closed_now : undefined,
    recordedAt: venue.recorded_at === undefined ? undefined : BigInt(venue.recorded_at),
  });
}

export const pizzintIndex = defineFeed<null, IndexStatus>({
  id: "pizzint/index",
  provider: pizzint,
  freshForMs: () => 10 * MINUTE_MS,
  keepForMs: DAY_MS,
  // Places report only while they are open.
  maxContentAgeMs: () => 2 * DAY_MS,
  label: () => "the index",
  plausible: { read: [3, 100], figure: { name: "the level", within: [1, 5], of: ({ defconLevel }) => defconLevel } },
  probe: () => null,
  // In an outage it reports success, no venues, and the calmest level.
  outageIfEmpty: { items: "venues" },
  async load(_, io) {
    const reply = await io.json({ endpoint: dashboard, headers }, Dashboard);
    const { value: locations, read, dropped } = await readRecords(reply.data, Venue, toLocation);
    const value = create(IndexStatusSchema, {
      defconLevel: reply.defcon_level,
      defconLabel: LABELS[reply.defcon_level],
      aggregateActivity: reply.overall_index,
      activeSpikes: reply.active_spikes ?? locations.filter(({ isSpike }) => isSpike).length,
      locationsMonitored: locations.length,
      // Its own count of open places includes the closed ones.
      locationsOpen: locations.filter(({ isOpen }) => isOpen).length,
      updatedAt: BigInt(reply.timestamp),
      dataFreshness: reply.data_freshness === "fresh" ? "fresh" : "stale",
      locations,
    });
    const note = "A novelty signal from a hobby site: how busy some restaurants near the Pentagon are";
    return { value, read, dropped, note, dataAtMs: newest(locations, ({ recordedAt }) => recordedAt) };
  },
});

const PAIRS: Readonly<Record<string, string[]>> = {
  china_taiwan: ["CN", "TW"],
  russia_ukraine: ["RU", "UA"],
  usa_china: ["US", "CN"],
  usa_iran: ["US", "IR"],
  usa_russia: ["US", "RU"],
  usa_venezuela: ["US", "VE"],
};
const STABLE_WITHIN_PERCENT = 5;
const Series = z.tuple([z.string(), z.array(z.object({ v: z.number().nullable() })).nullish()]);

function toPair([id, points]: z.infer<typeof Series>): TensionPair | undefined {
  const values = points?.flatMap(({ v }) => v ?? []) ?? [];
  const score = values.at(-1);
  if (score === undefined) return undefined;
  const countries = PAIRS[id] ?? [];
  const change = roundedChange(values.at(-2), score, 2);
  const direction = (percent: number): Trend =>
    Math.abs(percent) <= STABLE_WITHIN_PERCENT ? Trend.STABLE : percent > 0 ? Trend.RISING : Trend.FALLING;
  return create(TensionPairSchema, {
    id,
    countries,
    label: countries.map((code) => countryByCode(code)?.name).join(" and "),
    score,
    trend: change === undefined ? undefined : direction(change),
    changePercent: change,
  });
}

export const pizzintTension = defineFeed<null, TensionPair[]>({
  id: "pizzint/tension",
  provider: pizzint,
  freshForMs: () => HOUR_MS,
  keepForMs: 7 * DAY_MS,
  label: () => "the tension pairs",
  plausible: { read: [1, 50] },
  probe: () => null,
  outageIfEmpty: always("values"),
  async load(_, io) {
    const ids = Object.keys(PAIRS);
    const day = (ms: number): string => compactTime(ms).slice(0, 8);
    const query = { pairs: ids.join(), method: "gpr", dateStart: day(io.nowMs - 30 * DAY_MS), dateEnd: day(io.nowMs) };
    const reply = await io.json({ endpoint: tension, query, headers }, z.record(z.string(), z.unknown()));
    const records = await readRecords(
      ids.map((id) => [id, reply[id]]),
      Series,
      toPair,
    );
    const missing = ids.filter((id) => !records.value.some((pair) => pair.id === id));
    return { ...records, note: missing.length > 0 ? `It has no values for ${missing.join(", ")}` : undefined };
  },
});

export default {
  provider: pizzint,
  feeds: [pizzintIndex, pizzintTension],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
