// Armed events and unrest: ACLED's where it can answer, and otherwise GDELT's.

import { create } from "@bufbuild/protobuf";
import {
  type ArmedConflictEvent,
  ArmedConflictEventSchema,
  ArmedConflictEvent_Confidence as Confidence,
  type UnrestEvent,
  UnrestEventSchema,
} from "../../gen/worldmon/conflict/v1/conflict_pb.js";
import { DAY_MS, floorTo, isoDate } from "../base/time.js";
import { whyNotConfigured } from "../feeds/load.js";
import { type Box, inBox } from "../geo/box.js";
import type { ConflictEvent } from "../models/conflict-event.js";
import { eventTypeOf, reportedFields } from "../models/gdelt/conflict-fields.js";
import { type Happening, oncePerHappening } from "../models/gdelt/happenings.js";
import { LIST, type Report } from "../models/gdelt/reports.js";
import { windowAt } from "../models/time-windows.js";
import { type AcledFeed, acled, acledEvents, acledUnrest, conflictPosition } from "../providers/acled/index.js";
import { KEPT_MS } from "../providers/gdelt/events.js";
import { gdelt } from "../providers/gdelt/provider.js";
import { countryByCode } from "../reference/countries.js";
import { type CountryFilter, countriesOf, inCountries } from "../reference/country-filter.js";
import type { Attempt, RequestContext } from "../request/context.js";
import type { Deps } from "../request/domain.js";
import type { Page } from "../request/pages.js";
import { type RangeRequest, rangeOf } from "../request/range.js";
import { pageTimeline } from "../request/timeline.js";
import { Failure } from "../upstream/failure.js";
import { needArchive } from "./gdelt-archive.js";
import { pageHappenings } from "./gdelt-pages.js";

export const ACLED_STARTS_AT_MS = Date.UTC(1997, 0);
// Shorter ranges read the whole world's windows, whatever their country, and so share every fetch.
const LONG_RANGE_MS = 32 * DAY_MS;

/** Where one kind of record is in each provider's data. */
export interface ConflictTopic<Item> {
  feed: AcledFeed<Item>;
  list: number;
  recordOf(happening: Happening): Item;
}

export const ARMED: ConflictTopic<ArmedConflictEvent> = {
  feed: acledEvents,
  list: LIST.armed,
  recordOf: oncePerHappening((happening) => create(ArmedConflictEventSchema, reportedFields(happening))),
};

export const UNREST: ConflictTopic<UnrestEvent> = {
  feed: acledUnrest,
  list: LIST.unrest,
  recordOf: oncePerHappening((happening) => create(UnrestEventSchema, reportedFields(happening))),
};

export interface ConflictQuery extends RangeRequest, CountryFilter {
  box?: Box | undefined;
  /** Default: MEDIUM. */
  minConfidence?: Confidence;
  /** Unset or empty matches all. */
  eventType?: string;
}

async function fromAcled<Item extends ConflictEvent>(
  feed: AcledFeed<Item>,
  context: RequestContext,
  query: ConflictQuery,
): Promise<Page<Item>> {
  const { box, eventType } = query;
  const [country = "", ...others] = countriesOf(query);
  const asked = rangeOf(query, context.nowMs, KEPT_MS);
  // ACLED dates events by day only, so the range includes the whole first day.
  const range = {
    startMs: Math.max(floorTo(asked.startMs, DAY_MS), ACLED_STARTS_AT_MS),
    endMs: Math.min(asked.endMs, context.nowMs),
  };
  const isLong = range.endMs - range.startMs > LONG_RANGE_MS;
  const iso = (isLong && others.length === 0 && Number(countryByCode(country)?.numeric)) || undefined;
  const windowMs = (iso ? 64 : 8) * DAY_MS;

  // Every reply states the account's embargo, so read the window that the first page needs anyway.
  const newest = windowAt(Math.max(range.endMs, ACLED_STARTS_AT_MS), windowMs, context.nowMs);
  const { value, failure } = await context.read(feed, { ...newest, iso });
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
  return pageTimeline<Item>(context, {
    provider: acled,
    range,
    windowMs,
    read: (window, options) => context.read(feed, { ...window, iso }, options),
    positionOf: conflictPosition,
    keep: (event) =>
      (!eventType || event.eventType === eventType) && inCountries(query, event.country) && inBox(box, event.location),
  });
}

export function pageConflictEvents<Item extends ConflictEvent>(
  { feed, list, recordOf }: ConflictTopic<Item>,
  context: RequestContext,
  query: ConflictQuery,
  deps: Deps,
): Promise<Page<Item>> {
  const { start, end, country, countries, box, minConfidence, eventType } = query;
  const attempts: Attempt<Page<Item>>[] = [{ provider: acled, answer: (attempt) => fromAcled(feed, attempt, query) }];
  // GDELT is no fallback for a range older than its archive, nor for HIGH: its empty answer would hide ACLED's absence.
  const isOld = end !== undefined && end < context.nowMs - KEPT_MS;
  if (minConfidence !== Confidence.HIGH && (!isOld || whyNotConfigured(feed, deps.settings))) {
    attempts.push({
      provider: gdelt,
      async answer(attempt) {
        const likelyOnly = minConfidence !== Confidence.LOW;
        const keep = (report: Report): boolean => !eventType || eventTypeOf(report) === eventType;
        const archive = await needArchive(attempt, deps);
        const page = await pageHappenings(
          attempt,
          archive,
          { list, likelyOnly, start, end, country, countries, box, keep },
          recordOf,
        );
        attempt.note(gdelt, "A stand-in for ACLED: it misses many events, and deaths are unknown");
        if (eventType === "Violence against civilians")
          attempt.report(gdelt, { partial: "It does not tell violence against civilians from the other types" });
        return page;
      },
    });
  }
  return context.firstOf(attempts);
}
