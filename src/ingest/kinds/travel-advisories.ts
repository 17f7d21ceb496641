import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_Severity as Severity,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import type { TravelAdvisory } from "../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { ISSUER_NAMES, isWarning, readAdvisories, travelAdvisories } from "../../datasets/travel-advisories.js";
import type { EventKind, EventSource } from "../event-source.js";
import { type Condition, episodeSource } from "./episodes.js";

const SEVERITY_BY_GRADE: Readonly<Record<string, Severity>> = {
  2: Severity.MINOR,
  3: Severity.MODERATE,
  4: Severity.SEVERE,
  avoid_all_but_essential_travel_to_parts: Severity.MINOR,
  avoid_all_travel_to_parts: Severity.MODERATE,
  avoid_all_but_essential_travel_to_whole_country: Severity.MODERATE,
  avoid_all_travel_to_whole_country: Severity.SEVERE,
};

function conditionOf(advisory: TravelAdvisory, nowMs: number): Condition {
  const { id, issuer, destination, advice, level, alertStatuses, countries, updatedAt, url } = advisory;
  const grades = level ? [level] : alertStatuses;
  const isForAllOfIt = level !== undefined || alertStatuses.some((status) => status.endsWith("whole_country"));
  return {
    id: `${travelAdvisories.id}-${id}`,
    title: `${destination}: ${advice} (${ISSUER_NAMES[issuer]})`,
    url,
    severity: Math.max(...grades.map((grade) => SEVERITY_BY_GRADE[grade] ?? Severity.SEVERITY_UNSPECIFIED)),
    confidence: Confidence.HIGH,
    startedAt: BigInt(Math.min(Number(updatedAt ?? nowMs), nowMs)),
    countries,
    nationwide: isForAllOfIt && !advisory.isPartOfCountry && countries.length > 0,
    advisory,
  };
}

function sourceOf(issuer: string): EventSource {
  return episodeSource({
    id: `travel-advisories-${issuer.toLowerCase()}`,
    provider: travelAdvisories,
    everyMs: HOUR_MS,
    note: "US and UK warnings to their own citizens. One for part of a country is found by country, not by distance",
    async conditions(context) {
      const advisories = await readAdvisories(context, issuer);
      if (!advisories) throw context.toUnavailableError();
      return advisories.filter(isWarning).map((advisory) => conditionOf(advisory, context.nowMs));
    },
  });
}

/** Two governments' advice on one country stays two events. */
export const travelAdvisoryKind: EventKind = {
  kind: Kind.TRAVEL_ADVISORY,
  sources: Object.keys(ISSUER_NAMES).map(sourceOf),
  patienceMs: 6 * HOUR_MS,
};
