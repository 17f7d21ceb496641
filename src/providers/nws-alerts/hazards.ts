// Each update is a new message with a new id, and one hazard can take dozens at once. This makes one record of them.
import { create } from "@bufbuild/protobuf";
import { type WeatherAlert, WeatherAlertSchema } from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { groupBy } from "../../base/maps.js";
import { compareText } from "../../base/order.js";
import { DAY_MS, yearOf } from "../../base/time.js";
import type { Message } from "./message.js";
import type { Ring } from "./outlines.js";
import { countriesOfZone } from "./regions.js";
import { shapeOf } from "./shape.js";

export interface Hazard {
  alert: WeatherAlert;
  /** By these the next load knows its messages. */
  keys: string[];
}

/** Event numbers are used again each year, so an old load must not lend its ids. */
const REMEMBER_MS = 7 * DAY_MS;

/** The segments of one bulletin share all but the last two numbers of their ids. */
const bulletinOf = (messageId: string): string => /[0-9a-f]{40}/.exec(messageId)?.[0] ?? messageId;

const firstSentMs = ({ sent, references }: Message): number => Math.min(sent, ...references.map((one) => one.sent));

/** Its event code. Without one: the bulletins that it replaces, oldest first, its own, and its zones. */
function keysOf({ vtec, id, event, references, parameters, rings, zoneCodes }: Message): [string, ...string[]] {
  if (vtec) return [vtec];
  // Each is "sender,id,time".
  const expired = parameters.expiredReferences.flatMap((list) => list.match(/urn:oid:[^,\s]+/g) ?? []);
  const replaced = references.toSorted((a, b) => a.sent - b.sent).map(({ identifier }) => identifier);
  const name = event.toLowerCase().replace(/\W+/g, "-");
  const [first = id, ...rest] = [...replaced, id, ...expired].map((one) => `${name}-${bulletinOf(one)}`);
  // Statements for whole zones are often issued again with no reference.
  const isForZones = rings.length === 0 && zoneCodes.length > 0;
  return [first, ...rest, ...(isForZones ? [`${name} ${zoneCodes}`] : [])];
}

type Facts = Omit<Partial<WeatherAlert>, "$typeName" | "$unknown">;

function factsOf(messages: [Message, ...Message[]], before: WeatherAlert | undefined): Facts {
  const [lead] = messages.sort(
    (a, b) => (b.severity ?? 0) - (a.severity ?? 0) || b.sent - a.sent || compareText(a.id, b.id),
  );
  const updatedMs = Math.max(...messages.map(({ sent }) => sent));
  const [onsets, ends] = [messages.flatMap(({ onset }) => onset ?? []), messages.flatMap((one) => one.ends ?? [])];
  // Once a hazard has begun, each update gives its own time as the onset.
  if (before?.startsAt !== undefined && before.startsAt <= updatedMs) onsets.push(Number(before.startsAt));
  const countries = messages.flatMap(({ zoneCodes }) => zoneCodes.flatMap(countriesOfZone));
  return {
    kind: lead.kind,
    event: lead.event,
    severity: lead.severity,
    area: [...new Set(messages.flatMap(({ areaDesc }) => areaDesc.split("; ")))].filter(Boolean).sort().join("; "),
    countries: countries.length > 0 ? [...new Set(countries)].sort() : ["US"],
    issuedAt: before?.issuedAt ?? BigInt(Math.min(...messages.map(firstSentMs))),
    updatedAt: BigInt(updatedMs),
    startsAt: onsets.length > 0 ? BigInt(Math.min(...onsets)) : undefined,
    endsAt: ends.length === messages.length ? BigInt(Math.max(...ends)) : undefined,
    sender: lead.senderName,
    headline: lead.headline,
    description: lead.description,
    instruction: lead.instruction,
    url: lead["@id"],
    provider: "nws-alerts",
  };
}

/** A hazard that the last load had keeps its id, also over the new year and when its first message is long gone. */
export function hazardsOf(
  messages: readonly Message[],
  outlines: ReadonlyMap<string, Ring[]>,
  previous: readonly Hazard[],
  nowMs: number,
): Hazard[] {
  const recent = previous.filter(({ alert }) => nowMs - Number(alert.updatedAt) < REMEMBER_MS);
  const alertsById = new Map(recent.map(({ alert }) => [alert.id, alert]));
  const idsByKey = new Map(recent.flatMap(({ alert, keys }) => keys.map((key) => [key, alert.id])));
  function idOf(message: Message): string {
    const keys = keysOf(message);
    const year = message.vtec ? `-${yearOf(firstSentMs(message))}` : "";
    const id = keys.flatMap((key) => idsByKey.get(key) ?? [])[0] ?? `nws-alerts-${keys[0]}${year}`;
    for (const key of keys) idsByKey.set(key, id);
    return id;
  }
  const oldestFirst = messages.toSorted((a, b) => firstSentMs(a) - firstSentMs(b) || compareText(a.id, b.id));
  return [...groupBy(oldestFirst, idOf)].map(([id, own]) => ({
    alert: create(WeatherAlertSchema, { id, ...factsOf(own, alertsById.get(id)), ...shapeOf(own, outlines) }),
    keys: [...new Set(own.flatMap(keysOf))],
  }));
}
