import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Status as Status,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import type { DiseaseOutbreak } from "../../../gen/worldmon/hazard/v1/outbreaks_pb.js";
import { DAY_MS, HOUR_MS } from "../../base/time.js";
import { diseaseOutbreaks, WHO_COVERAGE, whoOutbreaks } from "../../providers/who-outbreaks/index.js";
import { LAPSES_AFTER_MS } from "../../providers/who-outbreaks/outbreaks.js";
import type { EventKind, Observation } from "../event-source.js";

/** WHO marks no end, so an outbreak is left out once it has lapsed, and its absence ends the event. */
function eventsOf(outbreaks: readonly DiseaseOutbreak[], nowMs: number): Observation[] {
  return outbreaks
    .filter(({ lastReportedAt }) => nowMs - Number(lastReportedAt) < LAPSES_AFTER_MS)
    .map((outbreak) => {
      const { id, title, url, countries, location } = outbreak;
      return {
        id,
        title,
        url,
        confidence: Confidence.HIGH,
        status: Status.ACTIVE,
        startedAt: outbreak.firstReportedAt,
        timePrecision: TimePrecision.REPORTED,
        location,
        locationPrecision: location && LocationPrecision.COUNTRY,
        countries,
        // Each report is a revision of the event.
        outbreak: { ...outbreak, reports: [] },
      };
    });
}

export const outbreaks: EventKind = {
  kind: Kind.DISEASE_OUTBREAK,
  sources: [
    {
      id: "who-outbreaks-news",
      provider: whoOutbreaks,
      everyMs: 3 * HOUR_MS,
      lookBackMs: 0,
      note: `${WHO_COVERAGE}. The others are found by country, not by distance`,
      whenAbsent: "ended",
      read: async ({ context }) => eventsOf(await context.need(diseaseOutbreaks, null), context.nowMs),
    },
  ],
  patienceMs: DAY_MS,
};
