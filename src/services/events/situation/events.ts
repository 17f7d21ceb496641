// The events of a situation: the worst of them, and how many there are against the usual.
import { type Event_Kind, Event_Severity } from "../../../../gen/worldmon/events/v1/event_pb.js";
import { groupBy } from "../../../base/maps.js";
import { round, sum } from "../../../base/numbers.js";
import { compareText } from "../../../base/order.js";
import { DAY_MS } from "../../../base/time.js";
import { type Scan, scanEvents } from "../../../datasets/events/scan.js";
import { type Match, severityOrMinor } from "../../../datasets/events/selection.js";
import type { EventHistory, Period } from "../../../store/history.js";

/** About the most stored events that one scan tests against the area. */
export const MAX_TESTED = 5000;

const { EXTREME, SEVERE, MODERATE } = Event_Severity;
const BASELINE_MS = 28 * DAY_MS;
const MIN_BASELINE_MS = 7 * DAY_MS;
/** The baseline must also be this many times as long as the range. */
const MIN_BASELINE_RANGES = 3;

export interface KindEvents {
  kind: Event_Kind;
  /** Worst first. */
  matches: Match[];
  /** There were too many to read, so `matches` has only the newest of each severity. */
  isCut: boolean;
}

function worstFirst({ stored: { event: a }, distanceKm: aKm = 0 }: Match, other: Match): number {
  const { stored, distanceKm: bKm = 0 } = other;
  const b = stored.event;
  return (
    severityOrMinor(b) - severityOrMinor(a) ||
    b.confidence - a.confidence ||
    aKm - bKm ||
    Number(b.startedAt - a.startedAt) ||
    compareText(a.id, b.id)
  );
}

const scanAll = (history: EventHistory, scan: Scan) =>
  scanEvents(history, scan, { size: MAX_TESTED, budget: MAX_TESTED });

/** Each kind is read by itself, so that thousands of fires cannot hide one earthquake. */
export async function eventsOfKind(history: EventHistory, scan: Scan, kind: Event_Kind): Promise<KindEvents> {
  const byId = new Map<string, Match>();
  let isCut = false;
  for (const minSeverity of [undefined, MODERATE, SEVERE, EXTREME]) {
    const { matches, next } = await scanAll(history, { ...scan, kinds: [kind], minSeverity });
    for (const match of matches) byId.set(match.stored.event.id, match);
    if (!next) break;
    isCut = true;
  }
  return { kind, matches: [...byId.values()].sort(worstFirst), isCut };
}

/** By severity. Within one severity the kinds take turns, so that a short list shows each of them. */
export function worstOf(kinds: readonly KindEvents[], limit: number): Match[] {
  const severity = ({ stored }: Match): number => severityOrMinor(stored.event);
  return kinds
    .flatMap(({ matches }) => [...groupBy(matches.slice(0, limit), severity).values()])
    .flatMap((matches) => matches.map((match, turn) => ({ match, turn })))
    .sort((a, b) => severity(b.match) - severity(a.match) || a.turn - b.turn || worstFirst(a.match, b.match))
    .slice(0, limit)
    .map(({ match }) => match);
}

const lengthOf = ({ startMs, endMs }: Period): number => Math.max(0, endMs - startMs + 1);

export const startsIn = ({ startMs, endMs }: Period, { stored: { event } }: Match): boolean =>
  event.startedAt >= startMs && event.startedAt <= endMs;

/** The time before a range from which its usual is learned. */
export function baselineOf(period: Period): Period {
  const spanMs = Math.max(BASELINE_MS, (MIN_BASELINE_RANGES + 1) * lengthOf(period));
  return { startMs: Math.max(0, period.startMs - spanMs), endMs: period.startMs - 1 };
}

/** The rate at which events began in the recorded parts of the baseline, over the length of the scan's range. */
export async function usualOf(
  history: EventHistory,
  scan: Scan,
  kind: Event_Kind,
  recorded: readonly Period[],
): Promise<number | undefined> {
  const baseline = baselineOf(scan.period);
  const neededMs = Math.max(MIN_BASELINE_MS, MIN_BASELINE_RANGES * (lengthOf(scan.period) - 1));
  const recordedSince = (fromMs: number): number =>
    sum(recorded.map(({ startMs, endMs }) => lengthOf({ startMs: Math.max(startMs, fromMs), endMs })));
  if (recordedSince(baseline.startMs) < neededMs) return undefined;

  const { matches, next } = await scanAll(history, { ...scan, kinds: [kind], period: baseline });
  // The scan goes back in time, so one that is cut short has still read all that began after its last event.
  const read = { ...baseline, startMs: Math.max(baseline.startMs, next ? 1 - Number(next[0]) : 0) };
  const recordedMs = recordedSince(read.startMs);
  if (recordedMs < neededMs) return undefined;
  const started = matches.filter((match) => startsIn(read, match) && recorded.some((part) => startsIn(part, match)));
  return round((started.length * lengthOf(scan.period)) / recordedMs, 2);
}
