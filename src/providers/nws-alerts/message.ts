// One message in the Common Alerting Protocol, as api.weather.gov gives it.
import { z } from "zod";
import {
  WeatherAlert_Kind as Kind,
  WeatherAlert_Severity as Severity,
} from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { maybeLink, maybeText, utcTime } from "../../feeds/records.js";
import { outerRings, type Ring } from "./outlines.js";

const texts = z.array(z.string()).catch([]);

export const Feature = z.object({
  // An alert with a broken polygon still has its zones.
  geometry: outerRings.catch([]),
  properties: z.object({
    "@id": maybeLink,
    id: z.string().min(1),
    status: z.string(),
    messageType: maybeText,
    category: maybeText,
    event: z.string().min(1),
    severity: maybeText,
    sent: utcTime,
    onset: utcTime.nullish(),
    ends: utcTime.nullish(),
    areaDesc: maybeText,
    senderName: maybeText,
    headline: maybeText,
    description: maybeText,
    instruction: maybeText,
    affectedZones: texts,
    geocode: z.object({ UGC: texts }).catch({ UGC: [] }),
    references: z.array(z.object({ identifier: z.string(), sent: utcTime })).catch([]),
    parameters: z.object({ VTEC: texts, expiredReferences: texts }).catch({ VTEC: [], expiredReferences: [] }),
  }),
});
type Feature = z.infer<typeof Feature>;

export interface Message extends Omit<Feature["properties"], "severity"> {
  kind: Kind;
  severity: Severity | undefined;
  /** The hazard's key in the Valid Time Event Code, such as `KMFL.TO.W.0091`. Some messages have none. */
  vtec: string | undefined;
  /** It says that the hazard is cancelled in its zones, or has been replaced by a worse one. */
  isCancellation: boolean;
  rings: Ring[];
  /** Such as `county/FLC099`. */
  zonePaths: string[];
  /** Such as `FLC099`. */
  zoneCodes: string[];
}

const SEVERITIES = new Map([
  ["Minor", Severity.MINOR],
  ["Moderate", Severity.MODERATE],
  ["Severe", Severity.SEVERE],
  ["Extreme", Severity.EXTREME],
]);
const VTEC = /^\/([OTEX])\.([A-Z]{3})\.([A-Z]{4})\.([A-Z]{2})\.([A-Z])\.(\d{4})\./;
const ZONE_PATH = /\/zones\/([a-z]+\/[A-Z]{2}[CZ]\d{3})$/;

const cancels = (action: string | undefined): boolean => action === "CAN" || action === "UPG";

function kindOf({ event, category }: Feature["properties"]): Kind {
  if (/tsunami/i.test(event)) return /information|statement/i.test(event) ? Kind.TSUNAMI_INFORMATION : Kind.TSUNAMI;
  return category === "Met" ? Kind.WEATHER : Kind.OTHER;
}

/** Undefined for a test, an exercise or a draft. */
export function messageOf({ geometry, properties }: Feature): Message | undefined {
  const codes = properties.parameters.VTEC.map((text) => VTEC.exec(text)).filter((match) => match !== null);
  // An upgrade carries the code of the hazard that it ends, and that of the one which it starts.
  const code = codes.find(([, , action]) => !cancels(action)) ?? codes[0];
  const [, productClass, action, office, phenomenon, significance, number] = code ?? [];
  if (properties.status !== "Actual" || productClass === "T" || /\btest\b/i.test(properties.event)) return undefined;
  const zonePaths = properties.affectedZones.flatMap((url) => ZONE_PATH.exec(url)?.[1] ?? []);
  // One tsunami's warning, advisory and watch share a number.
  const key = phenomenon === "TS" ? [office, phenomenon, number] : [office, phenomenon, significance, number];
  return {
    ...properties,
    kind: kindOf(properties),
    severity: SEVERITIES.get(properties.severity),
    vtec: code && key.join("."),
    isCancellation: properties.messageType === "Cancel" || cancels(action),
    rings: geometry,
    zonePaths,
    zoneCodes: [...new Set([...properties.geocode.UGC, ...zonePaths.map((path) => path.slice(-6))])].sort(),
  };
}

/** Without cancellations, and without what they cancel in every one of its zones. */
export function messagesInForce(messages: readonly Message[]): Message[] {
  const cancellations = messages.filter(({ isCancellation }) => isCancellation);
  const isCancelled = ({ id, zoneCodes }: Message): boolean =>
    cancellations.some(
      (other) =>
        other.references.some(({ identifier }) => identifier === id) &&
        zoneCodes.every((zone) => other.zoneCodes.includes(zone)),
    );
  return messages.filter((message) => !message.isCancellation && !isCancelled(message));
}
