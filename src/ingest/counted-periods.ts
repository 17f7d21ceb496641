import type { CountSeries } from "../datasets/series/catalog.js";
import type { EventHistory, Period } from "../store/history.js";
import type { Ingestion } from "./ingestion.js";
import { coverageOf } from "./kind-coverage.js";

/** The parts of the period in which all of the series' events were recorded, and why the others are missing. */
export async function coveredPeriods(
  history: EventHistory,
  { kinds }: Ingestion,
  { kind, country }: CountSeries,
  period: Period,
): Promise<{ covered: Period[]; note: string }> {
  const [coverage] = await coverageOf(history, kinds, {
    kinds: [kind],
    period,
    countries: country ? [country] : undefined,
    nowMs: period.endMs,
    // The time since the last read is not taken on trust: its count may yet rise.
    isFailing: () => true,
  });
  const note = coverage?.note ?? "";
  if (!coverage?.seesArea) return { covered: [], note };
  const { gaps } = coverage;
  const starts = [period.startMs, ...gaps.map(({ endMs }) => endMs + 1)];
  const between = starts.map((startMs, index) => ({ startMs, endMs: (gaps[index]?.startMs ?? period.endMs + 1) - 1 }));
  return { covered: between.filter(({ startMs, endMs }) => startMs <= endMs), note };
}
