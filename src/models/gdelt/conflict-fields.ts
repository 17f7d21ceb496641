import {
  ArmedConflictEvent_Confidence as Confidence,
  ArmedConflictEvent_Precision as Precision,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { countryByCode } from "../../reference/countries.js";
import type { ConflictFields } from "../conflict-event.js";
import { actorsOf, type Happening, isRiot, titleOf, urlsOf } from "./happenings.js";
import { isLikely, type Report } from "./reports.js";

const EVENT_TYPES: Readonly<Record<string, string>> = {
  explosion: "Explosions/Remote violence",
  assault: "Assault",
  mass_violence: "Mass violence",
};
const PRECISIONS = { locality: Precision.LOCALITY, region: Precision.REGION, country: Precision.COUNTRY };

export function eventTypeOf(report: Report): string {
  if (report.category === "protest") return isRiot(report) ? "Riots" : "Protests";
  // Crews who "fight" a fire get the same code as armies.
  return EVENT_TYPES[report.category] ?? (isLikely(report) ? "Battles" : "Other violence");
}

/** GDELT names places "Town, Province, Country" or "Province, Country". */
function provinceOf({ placeName, level }: Report): string {
  const parts = placeName.split(", ");
  const province = level === "locality" && parts.length === 3 ? parts[1] : level === "region" ? parts[0] : "";
  return province?.endsWith("(general)") ? "" : (province ?? "");
}

export function reportedFields(happening: Happening): ConflictFields {
  const { id, report, atMs } = happening;
  const site = /^https?:\/\/(?:www\.)?([^/:?#]+)/i.exec(report.url)?.[1];
  return {
    id,
    title: titleOf(report),
    eventType: eventTypeOf(report),
    country: report.country,
    countryName: countryByCode(report.country)?.name,
    location: { latitude: report.latitude, longitude: report.longitude },
    locationName: report.placeName,
    precision: PRECISIONS[report.level],
    occurredAt: BigInt(atMs),
    actors: actorsOf(happening),
    source: `GDELT (machine-coded)${site ? `: ${site}` : ""}`,
    sourceUrl: report.url,
    sourceUrls: urlsOf(happening),
    admin1: provinceOf(report),
    confidence: isLikely(report) ? Confidence.MEDIUM : Confidence.LOW,
  };
}
