// Whether the record of a kind can be relied on for a question, and where it cannot.
import type { Event_Kind } from "../../gen/worldmon/events/v1/event_pb.js";
import { groupBy } from "../base/maps.js";
import { MINUTE_MS } from "../base/time.js";
import type { Area } from "../datasets/area.js";
import { countriesWithin } from "../geo/borders.js";
import { type Box, splitAtAntimeridian } from "../geo/box.js";
import type { EventHistory, Period } from "../store/history.js";
import type { Provider } from "../upstream/provider.js";
import type { EventKind, EventSource, SourceExtent } from "./event-source.js";

/** For a read that takes a while, and for a caller whose clock is a little ahead. */
const SLACK_MS = MINUTE_MS;
const MAX_GAPS = 20;

export interface CoverageQuestion {
  kinds: readonly Event_Kind[];
  period: Period;
  countries?: readonly string[] | undefined;
  areas?: readonly Area[] | undefined;
  /** When it is asked. */
  nowMs: number;
  /** Leaves out what was recorded later. */
  asOfMs?: number | undefined;
  /** Whether a provider's latest read is known to have failed. */
  isFailing?(provider: Provider): boolean;
  /** Whether a provider's first read is still under way. */
  isLoading?(provider: Provider): boolean;
}

export interface KindCoverage {
  kind: Event_Kind;
  /** It has no gaps, its providers see all of the area, and none is still to be read for the first time. */
  complete: boolean;
  seesArea: boolean;
  gaps: Period[];
  note: string;
}

/** A row for each kind asked about, whether or not it is among those that are ingested. */
export async function coverageOf(
  history: EventHistory,
  ingested: readonly EventKind[],
  question: CoverageQuestion,
): Promise<KindCoverage[]> {
  const { period, asOfMs } = question;
  const asked = ingested.filter(({ kind }) => question.kinds.includes(kind));
  const ids = asked.flatMap(({ sources }) => sources.map(({ id }) => id));
  // A period that ended just before the range may still be waiting for its next read.
  const startMs = Math.min(period.startMs, question.nowMs - Math.max(0, ...asked.map(({ patienceMs }) => patienceMs)));
  const covered = ids.length > 0 ? await history.coveredPeriods(ids, { startMs, endMs: period.endMs }, asOfMs) : [];
  const bySource = groupBy(covered, ({ source }) => source);

  return question.kinds.map((kind) => {
    const definition = asked.find((candidate) => candidate.kind === kind);
    if (!definition)
      return { kind, complete: false, seesArea: false, gaps: [period], note: "No provider gives this kind." };
    const main = definition.sources.filter(({ isSupplementary }) => !isSupplementary);
    const seeing = main.filter(({ extent }) => !extent || sees(extent, question));
    const periods = (seeing.length > 0 ? seeing : main).flatMap((source) =>
      (bySource.get(source.id) ?? []).map((own) => untilNextRead(own, source, definition, question)),
    );
    const [seesArea, gaps] = [seeing.length > 0, gapsIn(period, periods)];
    const awaited = seeing.filter(({ id, provider }) => !bySource.has(id) && question.isLoading?.(provider));
    const notes = [
      ...awaited.map(({ provider }) => `${provider.name} is still loading.`),
      !seesArea && "Its providers do not see all of this area.",
      gaps.length > 0 && (periods.length > 0 ? "Part of the range was not recorded." : "The range was not recorded."),
      ...definition.sources.flatMap((source) => [!seeing.includes(source) && source.extent?.note, source.note]),
    ];
    const complete = seesArea && gaps.length === 0 && awaited.length === 0;
    return { kind, complete, seesArea, gaps, note: sentences(notes) };
  });
}

/** As a reply gives it. */
export function toCoverage({ kind, complete, gaps, note }: KindCoverage) {
  const lastEndMs = gaps.at(-1)?.endMs ?? 0;
  const listed = gaps.slice(0, MAX_GAPS).map(({ startMs, endMs }, index) => ({
    start: BigInt(startMs),
    end: BigInt(index === MAX_GAPS - 1 ? lastEndMs : endMs),
  }));
  return { kind, complete, gaps: listed, note };
}

/** The time since the last read counts as recorded until a read fails, or one is a whole interval late. */
function untilNextRead(
  period: Period,
  { everyMs, provider }: EventSource,
  { patienceMs }: EventKind,
  { nowMs, isFailing }: CoverageQuestion,
): Period {
  const isOnTime = nowMs - period.endMs <= Math.min(2 * everyMs + SLACK_MS, patienceMs);
  if (!isOnTime || isFailing?.(provider)) return period;
  return { startMs: period.startMs, endMs: Math.max(period.endMs, nowMs + SLACK_MS) };
}

/** The parts of a period that none of the others holds. */
export function gapsIn({ startMs, endMs }: Period, covered: Period[]): Period[] {
  const gaps: Period[] = [];
  let fromMs = startMs;
  for (const period of covered.sort((a, b) => a.startMs - b.startMs)) {
    if (period.startMs > endMs) break;
    if (period.startMs > fromMs) gaps.push({ startMs: fromMs, endMs: period.startMs - 1 });
    fromMs = Math.max(fromMs, period.endMs + 1);
  }
  return fromMs <= endMs ? [...gaps, { startMs: fromMs, endMs }] : gaps;
}

/** It errs towards no: an area is judged by the boxes round it. */
function sees(extent: SourceExtent, { countries, areas }: CoverageQuestion): boolean {
  const seesCountries = (codes: readonly string[]): boolean =>
    codes.length > 0 && codes.every((code) => extent.countries?.includes(code));
  const seen = extent.boxes?.flatMap(splitAtAntimeridian) ?? [];
  const seesArea = (area: Area): boolean =>
    (area.boxes.length > 0 && area.boxes.every((box) => seen.some((outer) => holds(outer, box)))) ||
    (!!extent.countries && seesCountries(countriesIn(area)));
  return seesCountries(countries ?? []) || (areas?.every(seesArea) ?? false);
}

/** Finding them is slow, and several sources ask about the same area. */
const countriesByArea = new WeakMap<Area, readonly string[]>();

function countriesIn(area: Area): readonly string[] {
  const { country, radiusKm, boxes } = area;
  if (country && radiusKm === 0) return [country];
  const countries = countriesByArea.get(area) ?? boxes.flatMap(countriesWithin);
  countriesByArea.set(area, countries);
  return countries;
}

function holds(outer: Box, { south, north, west, east }: Box): boolean {
  return outer.south <= south && outer.north >= north && outer.west <= west && outer.east >= east;
}

function sentences(notes: readonly (string | false | undefined)[]): string {
  const texts = notes.filter((note): note is string => !!note);
  return [...new Set(texts)].map((text) => (text.endsWith(".") ? text : `${text}.`)).join(" ");
}
