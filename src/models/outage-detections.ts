import { create } from "@bufbuild/protobuf";
import {
  type InternetOutage,
  InternetOutageSchema,
  InternetOutage_Severity as Severity,
} from "../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { groupBy } from "../base/maps.js";
import { isoSecond, MINUTE_MS, SECOND_MS } from "../base/time.js";
import { representativePoint } from "../geo/borders.js";
import type { Country } from "../reference/countries.js";

/** What one detector saw. */
export interface Detection {
  country: Country;
  /** IODA's name for the data source. */
  detector: string;
  startMs: number;
  endMs: number;
  /** The mean over its length. */
  dropPercent: number;
}

/** IODA closes every open detection at the `until` that it was asked for. */
export interface Horizon {
  untilMs: number;
  isNow: boolean;
}

interface Period {
  country: Country;
  startMs: number;
  endMs: number;
}

const SIGNALS = new Map([
  ["bgp", "routing"],
  ["ping-slash24", "probing"],
  ["merit-nt", "telescope"],
  ["gtr", "google-traffic"],
]);
// The other detectors often show days of "outage" that nothing else sees, so they can only confirm one.
const LEADING_DETECTORS = ["bgp", "ping-slash24"];
const MIN_DROP_PERCENT = 10;
const MERGE_GAP_MS = 30 * MINUTE_MS;
const TITLES = { [Severity.PARTIAL]: "Partial", [Severity.MAJOR]: "Major", [Severity.TOTAL]: "Total" };

/** One outage for each country and period, and the number of detections that are part of none. */
export function mergeDetections(
  detections: readonly Detection[],
  horizon: Horizon,
): { outages: InternetOutage[]; unconfirmed: number } {
  const deep = detections.filter(({ dropPercent }) => dropPercent >= MIN_DROP_PERCENT);
  const byCountry = groupBy(
    deep.sort((a, b) => a.startMs - b.startMs),
    ({ country }) => country,
  );
  const used = new Set<Detection>();
  const outages = [...byCountry.values()].flatMap((own) =>
    periodsOf(own.filter(isLeading)).map((period) => {
      const seen = own.filter(({ startMs, endMs }) => startMs <= period.endMs && endMs >= period.startMs);
      for (const detection of seen) used.add(detection);
      return toOutage(period, seen, horizon);
    }),
  );
  return { outages, unconfirmed: detections.length - used.size };
}

function isLeading({ detector }: Detection): boolean {
  return LEADING_DETECTORS.includes(detector);
}

function periodsOf(byStart: readonly Detection[]): Period[] {
  const periods: Period[] = [];
  for (const { country, startMs, endMs } of byStart) {
    const last = periods.at(-1);
    if (last && startMs <= last.endMs + MERGE_GAP_MS) last.endMs = Math.max(last.endMs, endMs);
    else periods.push({ country, startMs, endMs });
  }
  return periods;
}

function toOutage({ country, startMs, endMs }: Period, seen: Detection[], { untilMs, isNow }: Horizon): InternetOutage {
  const isOpen = endMs >= untilMs;
  // An ongoing outage is graded by its current drop, not by its worst.
  const graded = isOpen && isNow ? seen.filter((detection) => detection.endMs >= untilMs) : seen;
  const drops = new Map<string, number>();
  for (const { detector, dropPercent } of graded) drops.set(detector, Math.max(drops.get(detector) ?? 0, dropPercent));
  const severity = dropSeverity(drops);
  const measured = [...drops]
    .map(([detector, drop]) => `${SIGNALS.get(detector) ?? detector} by ${Math.round(drop)} %`)
    .sort();
  const cut = isOpen && !isNow ? ` It had not ended by ${isoSecond(untilMs)}, and was not followed further.` : "";
  return create(InternetOutageSchema, {
    id: `ioda-${country.alpha2}-${startMs / SECOND_MS}`,
    title: `${TITLES[severity]} internet outage in ${country.name}`,
    link: `https://ioda.inetintel.cc.gatech.edu/country/${country.alpha2}?from=${startMs / SECOND_MS}&until=${endMs / SECOND_MS}`,
    description: `Detected automatically. Signals fell: ${measured.join(", ")}.${cut}`,
    detectedAt: BigInt(startMs),
    endedAt: BigInt(isOpen && isNow ? 0 : endMs),
    country: country.alpha2,
    countryName: country.name,
    location: representativePoint(country.alpha2),
    severity,
    categories: [...new Set(seen.map(({ detector }) => SIGNALS.get(detector) ?? detector))].sort(),
  });
}

function dropSeverity(drops: ReadonlyMap<string, number>): keyof typeof TITLES {
  const leadingDrop = Math.max(...LEADING_DETECTORS.map((detector) => drops.get(detector) ?? 0));
  if (leadingDrop >= 90 && [...drops.values()].filter((drop) => drop >= 90).length >= 2) return Severity.TOTAL;
  return leadingDrop >= 50 ? Severity.MAJOR : Severity.PARTIAL;
}
