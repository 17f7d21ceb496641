import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type InternetOutage,
  InternetOutageSchema,
  InternetOutage_Severity as Severity,
} from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { quoted } from "../../base/errors.js";
import { sortedBy } from "../../base/order.js";
import { credential } from "../../base/settings.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import { afterItems } from "../../feeds/empty-rule.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeLink, maybeText, newest, readRecords, utcTime } from "../../feeds/records.js";
import { representativePoint } from "../../geo/borders.js";
import { outagePosition } from "../../models/outages.js";
import { countryByCode } from "../../reference/countries.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const token = credential(
  "CLOUDFLARE_API_TOKEN",
  "Adds Cloudflare Radar's confirmed internet outages, with their causes. The token needs the Radar Read permission.",
  "https://dash.cloudflare.com/profile/api-tokens",
);

export const cloudflareRadar = defineProvider({
  id: "cloudflare-radar",
  name: "Cloudflare Radar",
  url: "https://radar.cloudflare.com",
  attribution: "Cloudflare Radar",
  licence: "CC BY-NC 4.0",
  commercialUse: "forbidden",
  settings: [token],
  quotas: () => [{ calls: 1200, perMs: 5 * MINUTE_MS }],
});

const annotations: Endpoint = {
  id: "outages",
  baseUrl: "https://api.cloudflare.com/client/v4/radar/annotations/outages",
};

/** The longest range that Radar takes. */
export const RADAR_DAYS = 364;
const PAGE_ROWS = 100;
const MAX_PAGES = 20;
const SEVERITIES = new Map([
  ["NATIONWIDE", Severity.TOTAL],
  ["REGIONAL", Severity.MAJOR],
]);

const Envelope = z.object({
  success: z.boolean(),
  errors: z.array(z.object({ message: maybeText })).nullish(),
  result: z.object({ annotations: z.array(z.unknown()).optional() }).nullish(),
});
const Place = z.object({ code: maybeText }).nullish();
const Annotation = z.object({
  id: z.string().min(1),
  description: maybeText,
  scope: maybeText,
  startDate: utcTime,
  endDate: utcTime.nullish(),
  locations: z.array(z.string()).nullish(),
  // The reference says `locations`, and real replies say `location`.
  asnsDetails: z
    .array(z.object({ asn: z.coerce.string(), name: maybeText, location: Place, locations: Place }))
    .nullish(),
  linkedUrl: maybeLink,
  outage: z.object({ outageCause: maybeText, outageType: maybeText }),
});

/** One outage for each country that the annotation names. */
function toOutages(row: z.infer<typeof Annotation>): InternetOutage[] {
  const { outageCause, outageType } = row.outage;
  const networks = (row.asnsDetails ?? []).map(({ asn, name, location, locations }) => ({
    label: `AS${asn} ${name}`.trim(),
    code: (location ?? locations)?.code ?? "",
  }));
  const codes = row.locations?.length ? row.locations : networks.map(({ code }) => code);
  const countries = [...new Set(codes.flatMap((code) => countryByCode(code) ?? []))];
  const kind = outageType
    ? `${outageType.charAt(0)}${outageType.slice(1).toLowerCase()} internet outage`
    : "Internet outage";
  return (countries.length > 0 ? countries : [undefined]).map((country) =>
    create(InternetOutageSchema, {
      id: `cloudflare-radar-${row.id}${country ? `-${country.alpha2}` : ""}`,
      title: country ? `${kind} in ${country.name}` : kind,
      link: row.linkedUrl || "https://radar.cloudflare.com/outage-center",
      description: row.description,
      detectedAt: BigInt(row.startDate),
      endedAt: BigInt(row.endDate ?? 0),
      country: country?.alpha2,
      countryName: country?.name,
      region: row.scope,
      location: country && representativePoint(country.alpha2),
      severity: SEVERITIES.get(outageType) ?? Severity.PARTIAL,
      categories: networks
        .filter(({ code }) => countries.length < 2 || code === country?.alpha2)
        .map(({ label }) => label),
      cause: outageCause === "UNKNOWN" ? "" : outageCause,
      outageType,
    }),
  );
}

/** The last year's outages, latest start first. */
export const radarOutages = defineFeed<null, InternetOutage[]>({
  id: "cloudflare-radar/outages",
  provider: cloudflareRadar,
  needs: [token],
  freshForMs: () => 30 * MINUTE_MS,
  // Outages are entered by hand, a few in a month.
  maxContentAgeMs: () => 90 * DAY_MS,
  plausible: { read: [1, 2000] },
  probe: () => null,
  outageIfEmpty: afterItems("outages"),
  async load(_, io) {
    const headers = { authorization: `Bearer ${io.settings.get(token)}` };
    const rows: unknown[] = [];
    let isFull = true;
    for (let page = 0; isFull && page < MAX_PAGES; page++) {
      const query = { dateRange: `${RADAR_DAYS}d`, limit: PAGE_ROWS, offset: rows.length, format: "json" };
      const { success, errors, result } = await io.json({ endpoint: annotations, query, headers }, Envelope);
      if (!success || !result?.annotations)
        throw new Failure("unreadable", `reported an error (${quoted(errors?.[0]?.message ?? "no list", 500)})`);
      rows.push(...result.annotations);
      isFull = result.annotations.length >= PAGE_ROWS;
    }
    const { value, read, dropped } = await readRecords(rows, Annotation, toOutages);
    const outages = sortedBy(value.flat(), outagePosition);
    const partial = isFull ? `Only ${rows.length} outages were read` : undefined;
    return { value: outages, read, dropped, dataAtMs: newest(outages, ({ detectedAt }) => detectedAt), partial };
  },
});

export default {
  provider: cloudflareRadar,
  feeds: [radarOutages],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
