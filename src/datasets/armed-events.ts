import { create } from "@bufbuild/protobuf";
import {
  type ArmedConflictEvent,
  ArmedConflictEventSchema,
  ArmedConflictEvent_Confidence as Confidence,
  ArmedConflictEvent_Precision as Precision,
} from "../../gen/worldmon/conflict/v1/conflict_pb.js";
import { DAY_MS, floorTo, isoDate } from "../base/time.js";
import { whyNotConfigured } from "../feeds/load.js";
import { type Box, inBox } from "../geo/box.js";
import { LIST, type Report } from "../models/gdelt/reports.js";
import { windowAt } from "../models/time-windows.js";
import { acled, acledEvents, armedPosition } from "../providers/acled/index.js";
import { KEPT_MS } from "../providers/gdelt/events.js";
import { gdelt } from "../providers/gdelt/provider.js";
import { countryByCode } from "../reference/countries.js";
import type { Attempt, RequestContext } from "../request/context.js";
import type { Deps } from "../request/domain.js";
import type { Page } from "../request/pages.js";
import { type RangeRequest, rangeOf } from "../request/range.js";
import { pageTimeline } from "../request/timeline.js";
import { Failure } from "../upstream/failure.js";
import { needArchive, oncePerReport, pageReports } from "./gdelt-archive.js";

export const ACLED_STARTS_AT_MS = Date.UTC(1997, 0);
// Shorter ranges read the whole world's windows, whatever their country, and so share every fetch.
const LONG_RANGE_MS = 32 * DAY_MS;

export interface ArmedEventQuery extends RangeRequest {
  box?: Box | undefined;
  /** ISO 3166-1 alpha-2. Unset or empty matches all. */
  country?: string;
}

async function fromAcled(context: RequestContext, query: ArmedEventQuery): Promise<Page<ArmedConflictEvent>> {
  const { country = "", box } = query;
  const asked = rangeOf(query, context.nowMs, KEPT_MS);
  // ACLED dates events by day only, so the range includes the whole first day.
  const range = {
    startMs: Math.max(floorTo(asked.startMs, DAY_MS), ACLED_STARTS_AT_MS),
    endMs: Math.min(asked.endMs, context.nowMs),
  };
  const isLong = range.endMs - range.startMs > LONG_RANGE_MS;
  const iso = (isLong && Number(countryByCode(country)?.numeric)) || undefined;
  const windowMs = (iso ? 64 : 8) * DAY_MS;

  // Every reply states the account's embargo, so read the window that the first page needs anyway.
  const newest = windowAt(Math.max(range.endMs, ACLED_STARTS_AT_MS), windowMs, context.nowMs);
  const { value, failure } = await context.read(acledEvents, { ...newest, iso });
  if (failure?.kind === "not_configured") throw context.toUnavailableError();
  const lastDayMs = value?.lastVisibleDayMs;
  if (lastDayMs !== undefined && range.endMs >= lastDayMs + DAY_MS) {
    const embargo = `the account may see events only up to ${isoDate(lastDayMs)}`;
    if (range.startMs > lastDayMs) {
      context.report(acled, { failure: new Failure("not_configured", embargo) });
      throw context.toUnavailableError();
    }
    context.report(acled, { partial: embargo });
    range.endMs = lastDayMs;
  }
  context.note(acled, "It publishes weekly, so the latest days can be missing");
  if (asked.startMs < ACLED_STARTS_AT_MS) context.note(acled, `Its records start on ${isoDate(ACLED_STARTS_AT_MS)}`);
  return pageTimeline(context, {
    provider: acled,
    range,
    windowMs,
    read: (window, options) => context.read(acledEvents, { ...window, iso }, options),
    positionOf: armedPosition,
    keep: (event) => (!country || event.country === country) && inBox(box, event.location),
  });
}

const EVENT_TYPES: Readonly<Record<string, string>> = {
  fight: "Battles",
  explosion: "Explosions/Remote violence",
  assault: "Assault",
  mass_violence: "Mass violence",
};
const PRECISIONS = { locality: Precision.LOCALITY, region: Precision.REGION, country: Precision.COUNTRY };

/** GDELT names places "Town, Province, Country" or "Province, Country". */
function provinceOf({ placeName, level }: Report): string {
  const parts = placeName.split(", ");
  const province = level === "locality" && parts.length === 3 ? parts[1] : level === "region" ? parts[0] : "";
  return province?.endsWith("(general)") ? "" : (province ?? "");
}

export const armedEventOf = oncePerReport((report, atMs) => {
  const site = /^https?:\/\/(?:www\.)?([^/:?#]+)/i.exec(report.url)?.[1];
  return create(ArmedConflictEventSchema, {
    id: report.id,
    // Crews who "fight" a fire get the same code as armies.
    eventType: report.category === "fight" && !report.isArmed ? "Other violence" : EVENT_TYPES[report.category],
    country: report.country,
    countryName: countryByCode(report.country)?.name,
    location: { latitude: report.latitude, longitude: report.longitude },
    locationName: report.placeName,
    precision: PRECISIONS[report.level],
    occurredAt: BigInt(atMs),
    actors: report.actors,
    source: `GDELT (machine-coded)${site ? `: ${site}` : ""}`,
    sourceUrl: report.url,
    admin1: provinceOf(report),
    confidence: report.isArmed ? Confidence.MEDIUM : Confidence.LOW,
  });
});

export function pageArmedEvents(
  context: RequestContext,
  query: ArmedEventQuery,
  deps: Deps,
): Promise<Page<ArmedConflictEvent>> {
  const { start, end, country, box } = query;
  const attempts: Attempt<Page<ArmedConflictEvent>>[] = [
    { provider: acled, answer: (attempt) => fromAcled(attempt, query) },
  ];
  // GDELT is no fallback for a range older than its archive: its empty answer would hide an ACLED outage.
  const isOld = end !== undefined && end < context.nowMs - KEPT_MS;
  if (!isOld || whyNotConfigured(acledEvents, deps.settings)) {
    attempts.push({
      provider: gdelt,
      async answer(attempt) {
        const page = await pageReports(
          attempt,
          await needArchive(attempt, deps),
          { list: LIST.armed, start, end, country, box },
          armedEventOf,
        );
        attempt.note(gdelt, "A stand-in for ACLED: each record is one article's report, and deaths are unknown");
        return page;
      },
    });
  }
  return context.firstOf(attempts);
}
