import { z } from "zod";
import {
  type AirportAlert,
  AirportAlert_Kind as Kind,
  AirportAlert_Severity as Severity,
} from "../../../gen/worldmon/aviation/v1/aviation_pb.js";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeNumber, maybeText, newest, readRecords } from "../../feeds/records.js";
import { alertAt } from "../../models/airport-alerts.js";
import { airportByIcao, hubsOutsideUs } from "../../reference/airports.js";
import { Failure } from "../../upstream/failure.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const aviationweather = defineProvider({
  id: "aviationweather",
  name: "Aviation Weather Center",
  url: "https://aviationweather.gov",
  attribution: "NOAA/NWS Aviation Weather Center",
  licence: "US public domain",
  commercialUse: "allowed",
  quotas: () => [{ calls: 100, perMs: MINUTE_MS }],
});

const metars: Endpoint = { id: "metar", baseUrl: "https://aviationweather.gov/api/data/metar" };

/** Stations report at least hourly. */
const OLDEST_REPORT_MS = 2 * HOUR_MS;

/** Reads a number, or "10+", "1/2", "1 1/2" or "M1/4" (less than a quarter). */
const statuteMiles = z.union([z.number(), maybeText.transform(milesIn)]).optional();

function milesIn(text: string): number | undefined {
  const [, whole = 0, over, under] = /^M?(?:(\d) )?(\d)\/([1-9]\d?)$/.exec(text) ?? [];
  return under ? Number(whole) + Number(over) / Number(under) : maybeNumber.parse(text.replace(/\+$/, ""));
}

const Metar = z.object({
  icaoId: z.string().min(1),
  obsTime: z.int().transform((seconds) => seconds * SECOND_MS),
  wspd: maybeNumber,
  wgst: maybeNumber,
  visib: statuteMiles,
  wxString: maybeText,
  fltCat: maybeText,
  clouds: z.array(z.object({ cover: maybeText, base: maybeNumber })).nullish(),
});
type Metar = z.infer<typeof Metar>;
type Hazard = readonly [severity: Severity, words: string];

// Each matches one group of the present weather: an intensity, then two-letter codes, with mixed precipitation in order
// of dominance. The intensity is the whole group's. A group that starts VC (nearby) or RE (recent) does not count.
const HAZARD_BY_WEATHER: readonly [RegExp, Hazard][] = [
  [/^[+-]?(?:[A-Z]{2})*FZ(?:SN|SG|PL|GS|GR|IC)*(?:RA|DZ)/, [Severity.MAJOR, "freezing rain or drizzle"]],
  [/^\+(?:(?!BL|DR)[A-Z]{2})*SN/, [Severity.MAJOR, "heavy snow"]],
  [/^[+-]?(?:[A-Z]{2})*(?:SS|DS)/, [Severity.MAJOR, "sandstorm or dust storm"]],
  [/^[+-]?(?:[A-Z]{2})*VA/, [Severity.MAJOR, "volcanic ash"]],
  [/^[+-]?(?:[A-Z]{2})*FC/, [Severity.MAJOR, "funnel cloud"]],
  [/^[+-]?(?:[A-Z]{2})*TS/, [Severity.MODERATE, "thunderstorm"]],
];
const LONGEST_GROUP = 13;

function hazardsOf(metar: Metar): Hazard[] {
  const groups = metar.wxString
    .split(/\s+/)
    .filter((group) => group.length <= LONGEST_GROUP && !/^[+-]?(?:VC|RE)/.test(group));
  const hazards = HAZARD_BY_WEATHER.filter(([code]) => groups.some((group) => code.test(group))).map(
    ([, hazard]) => hazard,
  );
  const windKt = Math.max(metar.wspd ?? 0, metar.wgst ?? 0);
  if (windKt >= 35) hazards.push([windKt >= 50 ? Severity.MAJOR : Severity.MODERATE, `wind up to ${windKt} kt`]);
  const category = metar.fltCat || categoryOf(metar);
  if (category === "LIFR") hazards.push([Severity.MODERATE, "very low cloud or visibility (LIFR)"]);
  if (category === "IFR") hazards.push([Severity.MINOR, "low cloud or visibility (IFR)"]);
  return hazards;
}

function categoryOf({ clouds, visib: miles = Number.POSITIVE_INFINITY }: Metar): string {
  const layers = (clouds ?? []).filter(({ cover }) => ["BKN", "OVC", "OVX"].includes(cover));
  const ceilingFt = Math.min(...layers.flatMap(({ base }) => base ?? []));
  return ceilingFt < 500 || miles < 1 ? "LIFR" : ceilingFt < 1000 || miles < 3 ? "IFR" : "";
}

function toAlert(metar: Metar): AirportAlert[] {
  const airport = airportByIcao(metar.icaoId);
  const hazards = hazardsOf(metar);
  if (!airport || hazards.length === 0) return [];
  return [
    alertAt(aviationweather, airport.code, airport, {
      kind: Kind.WEATHER,
      severity: Math.max(...hazards.map(([severity]) => severity)),
      reason: `Weather, not a reported delay: ${hazards.map(([, words]) => words).join(", ")}`,
      updatedAt: BigInt(metar.obsTime),
    }),
  ];
}

export const aviationweatherAlerts = defineFeed<null, AirportAlert[]>({
  id: "aviationweather/alerts",
  provider: aviationweather,
  keepForMs: 6 * HOUR_MS,
  freshForMs: () => 10 * MINUTE_MS,
  maxContentAgeMs: () => 3 * HOUR_MS,
  plausible: { read: [50, 1000] },
  probe: () => null,
  async load(_key, io) {
    const stations = hubsOutsideUs().map(({ icao }) => icao);
    const rows = await io.fetch({ endpoint: metars, query: { ids: stations.join(), format: "json" } }, async (reply) =>
      reply.status === 204 ? [] : reply.json(z.array(z.unknown())),
    );
    const reports = await readRecords(rows, Metar, (metar) => metar);
    const recent = reports.value.filter(({ obsTime }) => io.nowMs - obsTime <= OLDEST_REPORT_MS);
    const latest = new Map(recent.sort((a, b) => a.obsTime - b.obsTime).map((metar) => [metar.icaoId, metar]));
    const reporting = stations.filter((icao) => latest.has(icao)).length;
    if (reporting === 0) throw new Failure("unreadable", "had no recent report from any airport");
    const coverage = `${reporting} of ${stations.length} large airports outside the United States have a recent report`;
    return {
      ...reports,
      value: [...latest.values()].flatMap(toAlert),
      dataAtMs: newest(reports.value, ({ obsTime }) => obsTime),
      note: `Observed weather, not delays. ${coverage}`,
      partial: reporting < stations.length / 2 ? "Most airports have no recent report" : undefined,
    };
  },
});

export default {
  provider: aviationweather,
  feeds: [aviationweatherAlerts],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
