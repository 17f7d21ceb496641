// One entry of a warning centre's Atom feed.
import { create } from "@bufbuild/protobuf";
import { geoCircle } from "d3-geo";
import { z } from "zod";
import {
  WeatherAlert_Kind as Kind,
  WeatherAlert_ShapePrecision as Precision,
  WeatherAlert_Severity as Severity,
  type WeatherAlert,
  WeatherAlertSchema,
} from "../../../gen/worldmon/hazard/v1/weather_pb.js";
import { parseNumber, round } from "../../base/numbers.js";
import type { Point } from "../../base/point.js";
import { latitude, longitude, maybeLink, maybeText, utcTime } from "../../feeds/records.js";
import { countriesWithin } from "../../geo/borders.js";
import { splitAtAntimeridian, widenBox } from "../../geo/box.js";
import { boxAt } from "../../geo/cover.js";
import { KM_PER_DEGREE, toPosition } from "../../geo/geometry.js";

export interface Bulletin {
  alert: WeatherAlert;
  isCancellation: boolean;
}

export const Entry = z.object({
  title: maybeText,
  updated: utcTime,
  "geo:lat": latitude,
  "geo:long": longitude,
  /** Unparsed markup. */
  summary: z.union([z.string(), z.object({ "#text": z.string() }).transform((element) => element["#text"])]),
  link: z.array(z.object({ "@rel": maybeText, "@href": maybeLink })).default([]),
});

/** The feed does not say which coasts are at risk, so those within this distance stand in for them. */
const RADIUS_KM = 1000;

const SEVERITIES = new Map([
  ["warning", Severity.EXTREME],
  ["threat", Severity.SEVERE],
  ["advisory", Severity.MODERATE],
  ["watch", Severity.MODERATE],
]);
const EVENT_PATH = /\/events\/([A-Z]{4})\/\d{4}\/\d\d\/\d\d\/(\w+)\//;
const TEST = /\b(?:test|exercise)\b/i;

function circleRound(epicentre: Point): string {
  const circle = geoCircle()
    .center(toPosition(epicentre))
    .radius(RADIUS_KM / KM_PER_DEGREE)
    .precision(10)();
  const coordinates = circle.coordinates.map((ring) => ring.map((pair) => pair.map((n) => round(n, 2))).reverse());
  return JSON.stringify({ type: "Polygon", coordinates });
}

/** Takes the summary as lines of text. Undefined for a test or an exercise. */
export function bulletinOf(
  entry: z.infer<typeof Entry>,
  summary: string,
  feed: { title: string; sender: string },
): Bulletin | undefined {
  const labelled = (label: string): string => new RegExp(`^${label}: ?(.*)`, "m").exec(summary)?.[1] ?? "";
  // Only this gives the level: the definition of a harmless statement also speaks of warnings.
  const category = labelled("Category");
  if (!category) throw new Error("a bulletin with no category");
  const note = labelled("Note").replace(/^\* /, "");
  if (TEST.test(`${feed.title} ${entry.title} ${category}`) || /this is (?:only )?an? (?:test|exercise)/i.test(note))
    return undefined;
  const location = { latitude: entry["geo:lat"], longitude: entry["geo:long"] };
  const [, centre, event] = entry.link.map((link) => EVENT_PATH.exec(link["@href"])).find(Boolean) ?? [];
  const isInformation = /^information/i.test(category);
  const boxes = splitAtAntimeridian(widenBox(boxAt(location), isInformation ? 0.1 : RADIUS_KM));
  const alert = create(WeatherAlertSchema, {
    id: `noaa-tsunami-${event ? `${centre}-${event}` : `${location.latitude},${location.longitude}`}`,
    kind: isInformation ? Kind.TSUNAMI_INFORMATION : Kind.TSUNAMI,
    event: isInformation ? "Tsunami Information Statement" : `Tsunami ${category}`,
    severity: SEVERITIES.get(category.toLowerCase()),
    area: entry.title.replace(/\s+/g, " "),
    countries: [...new Set(boxes.flatMap(countriesWithin))].sort(),
    location,
    geometry: isInformation ? "" : circleRound(location),
    shapePrecision: isInformation ? Precision.EPICENTRE : Precision.NEAR_EPICENTRE,
    issuedAt: BigInt(entry.updated),
    updatedAt: BigInt(entry.updated),
    sender: feed.sender,
    headline: feed.title.replace(/\s+/g, " "),
    description: note,
    url: entry.link.find((link) => link["@rel"] === "alternate")?.["@href"],
    provider: "noaa-tsunami",
    magnitude: parseNumber(/^[\d.]+/.exec(labelled("Preliminary Magnitude"))?.[0]),
  });
  return { alert, isCancellation: /^cancel/i.test(category) };
}

/** What is known of one earthquake's tsunami after a further bulletin. A cancellation gives it an end. */
export function afterBulletin(before: WeatherAlert | undefined, { alert, isCancellation }: Bulletin): WeatherAlert {
  if (before && Number(before.updatedAt) >= Number(alert.updatedAt)) return before;
  const wasTsunami = before?.kind === Kind.TSUNAMI;
  const { updatedAt, url, headline, description } = alert;
  if (isCancellation)
    return { ...(wasTsunami ? before : alert), updatedAt, endsAt: updatedAt, url, headline, description };
  // A statement may be meant for other coasts, so it lifts no warning.
  if (wasTsunami && alert.kind === Kind.TSUNAMI_INFORMATION) return before;
  return before?.kind === alert.kind ? { ...alert, issuedAt: before.issuedAt } : alert;
}
