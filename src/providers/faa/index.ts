import { z } from "zod";
import {
  type AirportAlert,
  AirportAlert_Kind as Kind,
  AirportAlert_Severity as Severity,
} from "../../../gen/worldmon/aviation/v1/aviation_pb.js";
import { HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeText, readRecords } from "../../feeds/records.js";
import { parseXml } from "../../feeds/xml.js";
import { type AlertFacts, alertAt } from "../../models/airport-alerts.js";
import { airportByFaaCode } from "../../reference/airports.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { clockTime, minutesIn, readNotice, reportTime } from "./wording.js";

export const faa = defineProvider({
  id: "faa",
  name: "FAA National Airspace System status",
  url: "https://nasstatus.faa.gov",
  attribution: "Federal Aviation Administration",
  licence: "US public domain",
  commercialUse: "allowed",
});

const status: Endpoint = {
  id: "status",
  baseUrl: "https://nasstatus.faa.gov/api/airport-status-information",
  maxBytes: 2 ** 20,
};

/** Each list that is about airports, and its items. Lists of flow programmes are about airspace. */
const ITEM_BY_LIST = {
  Ground_Stop_List: "Program",
  Ground_Delay_List: "Ground_Delay",
  Arrival_Departure_Delay_List: "Delay",
  Airport_Closure_List: "Airport",
};
const REPEATED = ["Delay_type", "Arrival_Departure", ...Object.entries(ITEM_BY_LIST).flat()];

const KIND_BY_EFFECT = { closed: Kind.CLOSURE, scheduled: Kind.SCHEDULED_CLOSURE, restricted: Kind.RESTRICTION };

// An empty element is read as empty text.
const element = z.union([z.record(z.string(), z.unknown()), z.literal("").transform(() => ({}))]);
const elements: z.ZodType<Record<string, unknown>[]> = z.array(element).default([]);
const Status = z.object({
  AIRPORT_STATUS_INFORMATION: z.object({
    Update_Time: z.string().transform(reportTime).pipe(z.number()),
    Delay_type: elements,
  }),
});

const minutes = maybeText.transform(minutesIn);
const Direction = z.object({ "@Type": z.enum(["Arrival", "Departure"]), Min: minutes, Max: minutes, Trend: maybeText });
const Row = z.object({
  list: z.string(),
  item: z.object({
    ARPT: z.string().regex(/^[A-Z0-9]{3,4}$/),
    Reason: maybeText,
    End_Time: maybeText,
    Avg: minutes,
    Max: minutes,
    Arrival_Departure: z.array(Direction).optional(),
  }),
});

function rowsOf(blocks: readonly Record<string, unknown>[]): unknown[] {
  return blocks.flatMap((block) =>
    Object.entries(ITEM_BY_LIST).flatMap(([list, itemName]) =>
      elements
        .parse(block[list])
        .flatMap((items) => items[itemName] ?? [])
        .map((item) => ({ list, item })),
    ),
  );
}

function factsOf({ list, item }: z.infer<typeof Row>, atMs: number): AlertFacts[] {
  if (list === "Ground_Stop_List")
    return [
      { kind: Kind.GROUND_STOP, severity: Severity.SEVERE, expiresAt: BigInt(clockTime(item.End_Time, atMs) ?? 0) },
    ];
  if (list === "Ground_Delay_List")
    return [
      {
        kind: Kind.GROUND_DELAY,
        severity: delaySeverity(item.Avg),
        avgDelayMinutes: item.Avg,
        maxDelayMinutes: item.Max,
      },
    ];
  if (list === "Arrival_Departure_Delay_List") {
    if (!item.Arrival_Departure) throw new Error("a delay with no direction");
    return item.Arrival_Departure.map(({ "@Type": type, Min, Max, Trend }) => ({
      kind: type === "Arrival" ? Kind.ARRIVAL_DELAY : Kind.DEPARTURE_DELAY,
      severity: delaySeverity(Min ?? Max),
      minDelayMinutes: Min,
      maxDelayMinutes: Max,
      trend: /^(?:in|de)creasing$/i.test(Trend) ? Trend.toLowerCase() : "",
    }));
  }
  const { effect, startsAtMs, endsAtMs } = readNotice(item.Reason, atMs);
  if (endsAtMs !== undefined && endsAtMs <= atMs) return [];
  return [
    {
      kind: KIND_BY_EFFECT[effect],
      severity: effect === "closed" ? Severity.SEVERE : Severity.MINOR,
      startsAt: startsAtMs === undefined ? undefined : BigInt(startsAtMs),
      expiresAt: BigInt(endsAtMs ?? 0),
    },
  ];
}

function delaySeverity(minutes: number | undefined): Severity | undefined {
  if (minutes === undefined) return undefined;
  if (minutes >= 120) return Severity.SEVERE;
  return minutes >= 60 ? Severity.MAJOR : minutes >= 30 ? Severity.MODERATE : Severity.MINOR;
}

/** An airport can have two notices of one kind. */
function withUniqueIds(alerts: readonly AirportAlert[]): AirportAlert[] {
  const timesSeen = new Map<string, number>();
  return alerts.map((alert) => {
    const times = (timesSeen.get(alert.id) ?? 0) + 1;
    timesSeen.set(alert.id, times);
    return times === 1 ? alert : { ...alert, id: `${alert.id}-${times}` };
  });
}

export const faaAlerts = defineFeed<null, AirportAlert[]>({
  id: "faa/alerts",
  provider: faa,
  keepForMs: 6 * HOUR_MS,
  freshForMs: () => 2 * MINUTE_MS,
  maxContentAgeMs: () => HOUR_MS,
  plausible: { read: [0, 500] },
  probe: () => null,
  async load(_key, io) {
    const document = await io.fetch({ endpoint: status }, async (reply) =>
      Status.parse(await parseXml(await reply.text(), REPEATED)),
    );
    const { Update_Time: atMs, Delay_type: blocks } = document.AIRPORT_STATUS_INFORMATION;
    const records = await readRecords(rowsOf(blocks), Row, (row) => {
      const { ARPT: code, Reason: reason } = row.item;
      const common = { reason, updatedAt: BigInt(atMs) };
      return factsOf(row, atMs).map((facts) => alertAt(faa, code, airportByFaaCode(code), { ...common, ...facts }));
    });
    const note = "Covers the United States, and at times Canada";
    return { ...records, value: withUniqueIds(records.value.flat()), dataAtMs: atMs, note };
  },
});

export default { provider: faa, feeds: [faaAlerts], sample: () => import("./sample.js") } satisfies ProviderModule;
