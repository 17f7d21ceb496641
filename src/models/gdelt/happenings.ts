// Gathers the reports of one happening, and names it.

import { createHash } from "node:crypto";
import { groupBy } from "../../base/maps.js";
import { compactTime, DAY_MS, floorTo } from "../../base/time.js";
import { type EventFile, type Selection, selectReports } from "./event-file.js";
import { headlineOf } from "./headline.js";
import { isLikely, LIST, type Report } from "./reports.js";
import { RIOTS } from "./vocabulary.js";

export interface TimedReport {
  report: Report;
  /** The time of its file. */
  atMs: number;
}

/** It takes its time, place and kind from its first report, so later ones only add evidence. */
export interface Happening extends TimedReport {
  id: string;
  /** Oldest first, the first included. */
  reports: TimedReport[];
}

const MAX_ACTORS = 6;
const ids = new WeakMap<Report, string>();

/** From the day and the place alone, so it is the same whichever files are held and in whatever order they came. */
function sharedIdOf({ report, atMs }: TimedReport, list: number): string {
  const known = ids.get(report);
  if (known) return known;
  const { country, latitude, longitude, level, category, url } = report;
  // A country has many unrelated pieces of good news in a day.
  const subject = list === LIST.positive ? [category, level === "country" && headlineOf(url)] : [];
  const key = [list, country, latitude, longitude, level === "country", ...subject].join();
  const id = `gdelt-${compactTime(atMs).slice(0, 8)}-${createHash("sha256").update(key).digest("hex").slice(0, 12)}`;
  ids.set(report, id);
  return id;
}

/**
 * Likely reports of one place and UTC day are one happening. Any other report stands alone, as do those of the Iran
 * list, which mixes topics. `files` are newest first, and hold whole days.
 */
export function happeningsOf(files: readonly EventFile[], selection: Selection): Happening[] {
  const happenings = new Map<string, Happening>();
  for (const file of files.toReversed()) {
    for (const report of selectReports(file, selection)) {
      const timed = { report, atMs: file.stampMs };
      const id = isLikely(report) && selection.list !== LIST.iran ? sharedIdOf(timed, selection.list) : report.id;
      const happening = happenings.get(id);
      if (happening) happening.reports.push(timed);
      else happenings.set(id, { id, report, atMs: file.stampMs, reports: [timed] });
    }
  }
  return [...happenings.values()];
}

/** The files of each UTC day, in their order. */
export const byDay = (files: readonly EventFile[]): Map<number, EventFile[]> =>
  groupBy(files, ({ stampMs }) => floorTo(stampMs, DAY_MS));

export const urlsOf = ({ reports }: Happening): string[] =>
  [...new Set(reports.map(({ report }) => report.url))].filter(Boolean);

export const actorsOf = ({ reports }: Happening): string[] =>
  [...new Set(reports.flatMap(({ report }) => report.actors))].slice(0, MAX_ACTORS);

export const isRiot = ({ label, url }: Report): boolean => label === "Riot" || RIOTS.test(headlineOf(url));

/** Such as "Air strike in Gao, Mali: jets hit rebel convoy". */
export function titleOf(report: Report): string {
  const parts = report.placeName.split(", ");
  const place = [...new Set([parts[0], parts.at(-1)])].join(", ").replace(" (general)", "");
  const label = report.lists & LIST.unrest && isRiot(report) ? "Riot" : report.label;
  const headline = headlineOf(report.url);
  return `${label}${place && ` in ${place}`}${headline && `: ${headline}`}`;
}

/** Makes each happening's record once and freezes it, so that the encoder can keep its bytes. */
export function oncePerHappening<Item extends object>(
  toRecord: (happening: Happening) => Item,
): (happening: Happening) => Item {
  const kept = new WeakMap<Report, { count: number; record: Item }>();
  return (happening) => {
    const last = kept.get(happening.report);
    if (last?.count === happening.reports.length) return last.record;
    const record = Object.freeze(toRecord(happening));
    kept.set(happening.report, { count: happening.reports.length, record });
    return record;
  };
}
