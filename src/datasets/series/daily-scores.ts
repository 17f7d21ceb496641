// Each day's last risk scores are a document, which expires. History keeps a copy of every finished day, so that
// `history_days` has a past too. For days on which history was not yet recording, the copy is also the series' point.
import { z } from "zod";
import { groupBy } from "../../base/maps.js";
import { compareText } from "../../base/order.js";
import { DAY_MS, floorTo, isoDate, parseUtc } from "../../base/time.js";
import { versionsUpTo } from "../../models/risk-formula.js";
import type { Deps } from "../../request/domain.js";
import type { SeriesHistory, SeriesPoint } from "../../store/history.js";
import type { StoredDocument } from "../../store/store.js";
import { computedKey, dailyKey, lastPoints, seriesKey } from "./keys.js";
import { riskSubject } from "./subjects.js";

export const RISK_DAYS = "risk-days";

/** One day's document: by alpha-2 code, the score, its coverage and each component's score. */
export const Day = z.record(
  z.string(),
  z.object({ score: z.number(), coverage: z.number(), components: z.record(z.string(), z.number()) }),
);
export type Day = z.infer<typeof Day>;

export interface DailyScore {
  date: string;
  combinedScore: number;
  coverage: number;
  formulaVersion: number;
}

const COPIED = "copied";

/** Copies the days that history lacks. It looks once a day, and again after a failure. */
export function dailyScoreCopier(deps: Pick<Deps, "store" | "log">): (nowMs: number) => Promise<void> {
  let last: { todayMs: number; done: Promise<void> } | undefined;
  return (nowMs) => {
    const todayMs = floorTo(nowMs, DAY_MS);
    if (last?.todayMs !== todayMs) {
      const done = copyDaysBefore(todayMs, deps).catch((error: unknown) => {
        last = undefined;
        throw error;
      });
      last = { todayMs, done };
    }
    return last.done;
  };
}

async function copyDaysBefore(todayMs: number, { store, log }: Pick<Deps, "store" | "log">): Promise<void> {
  const history = store.history?.series;
  if (!history) return;
  for (const document of await store.documents.list(RISK_DAYS)) {
    const [versionText, date = ""] = document.id.split(":");
    const [version, dayMs] = [Number(versionText), parseUtc(date)];
    if (dayMs === undefined || dayMs >= todayMs) continue;
    const period = { startMs: dayMs, endMs: dayMs + DAY_MS - 1 };
    const [copied, computed] = [dailyKey(COPIED, version), computedKey(riskSubject.name)];
    const found = (await lastPoints(history, [copied, computed], period)).map(({ series }) => series);
    if (found.includes(copied)) continue;
    const day = dayIn(document);
    if (!day) {
      log.warn({ document: document.id }, "a day's risk scores are damaged, and were left out of history");
      continue;
    }
    const points: SeriesPoint[] = [{ series: copied, atMs: dayMs, value: 1 }];
    for (const [country, { score, coverage, components }] of Object.entries(day)) {
      const totals = Object.entries({ [`risk/${country}`]: score, [`risk/${country}/coverage`]: coverage });
      for (const [id, value] of totals) points.push({ series: dailyKey(id, version), atMs: dayMs, value });
      if (found.includes(computed)) continue;
      const parts = Object.entries(components).map(([name, value]) => [`risk/${country}/${name}`, value] as const);
      // The hour was not stored. By the end of the day, the score was known.
      for (const [id, value] of [...totals, ...parts])
        points.push({ series: seriesKey(id, version), atMs: period.endMs, value });
    }
    await history.record({ points });
  }
}

function dayIn({ value }: StoredDocument): Day | undefined {
  try {
    return Day.parse(JSON.parse(value));
  } catch {
    return undefined;
  }
}

interface DaysWanted {
  formulaVersion: number;
  beforeMs: number;
  count: number;
}

/**
 * Each country's copied scores for the `count` days before that of `beforeMs`, oldest first. A day is given in its
 * newest version up to `formulaVersion`.
 */
export async function copiedScores(
  history: SeriesHistory,
  countries: readonly string[],
  wanted: DaysWanted,
): Promise<(country: string) => DailyScore[]> {
  const versions = await Promise.all(
    versionsUpTo(wanted.formulaVersion).map((formulaVersion) =>
      scoresOfVersion(history, countries, { ...wanted, formulaVersion }),
    ),
  );
  return (country) => {
    const days = versions.flatMap((scoresOf) => scoresOf(country));
    const byDate = groupBy(days, ({ date }) => date);
    return [...byDate.values()].map(([newest]) => newest).sort((a, b) => compareText(a.date, b.date));
  };
}

async function scoresOfVersion(
  history: SeriesHistory,
  countries: readonly string[],
  { formulaVersion, beforeMs, count }: DaysWanted,
): Promise<(country: string) => DailyScore[]> {
  const todayMs = floorTo(beforeMs, DAY_MS);
  const keysOf = (country: string): string[] =>
    [`risk/${country}`, `risk/${country}/coverage`].map((id) => dailyKey(id, formulaVersion));
  const keys = countries.flatMap(keysOf);
  const period = { startMs: todayMs - count * DAY_MS, endMs: todayMs - 1 };
  const byKey = groupBy(await history.points(keys, period, undefined, keys.length * count), ({ series }) => series);
  return (country) => {
    const [scores = [], coverages = []] = keysOf(country).map((key): SeriesPoint[] | undefined => byKey.get(key));
    const coverageAt = new Map(coverages.map(({ atMs, value }) => [atMs, value]));
    return scores.flatMap(({ atMs, value }) => {
      const coverage = coverageAt.get(atMs);
      return coverage === undefined ? [] : { date: isoDate(atMs), combinedScore: value, coverage, formulaVersion };
    });
  };
}
