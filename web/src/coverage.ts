// How far each kind's record can be relied on, in the words that its row, its cards and the map all use.
import type { events } from "../../client/src/index.js";
import { el, fill } from "./dom.js";
import type { EventsInView } from "./events-in-view.js";
import { KINDS, type Kind, kindsOn } from "./kinds.js";
import { badge, sentenceOf, type Tone } from "./status.js";
import { isLive, view } from "./view.js";

export interface KindState {
  tone: Tone;
  label: string;
  /** Set when events may be missing. */
  warning?: string;
}

// The server's clock and this computer's are never quite the same.
const SLACK_MS = 60_000;

export function coverageOf({ coverage }: EventsInView, kind: Kind): events.Coverage | undefined {
  return coverage.data?.coverage.find((row) => row.kind === kind);
}

export function stateOf(inView: EventsInView, kind: Kind): KindState {
  const { copy } = inView;
  const row = coverageOf(inView, kind);
  const error = copy.error ?? inView.coverage.error;
  if (error) {
    const tone = row || copy.events.size > 0 ? "stale" : "failed";
    return { tone, label: tone, warning: sentenceOf(error) };
  }
  if (!row || (row.complete && copy.isLoading)) return { tone: "loading", label: "loading" };
  if (row.complete) return { tone: "fresh", label: "recorded" };
  const last = row.gaps.at(-1);
  if (!last) return { tone: "partial", label: "some areas", warning: "Its providers do not see all of this area." };
  const { start, end } = inView.coverageSpan;
  const isOpen = last.end >= end - SLACK_MS;
  if (isOpen && last.start <= start + SLACK_MS)
    return { tone: "failed", label: "not recorded", warning: "This range was not recorded, so events may be missing." };
  if (isOpen && isLive(view()))
    return { tone: "stale", label: "stale", warning: "Its provider is not answering, so new events are missing." };
  return { tone: "partial", label: "gaps", warning: "Part of this range was not recorded." };
}

/** The kinds that are on and may lack events. */
export function doubtfulKinds(inView: EventsInView): (KindState & { kind: Kind })[] {
  return kindsOn(view().off)
    .map((kind) => ({ kind, ...stateOf(inView, kind) }))
    .filter(({ warning }) => warning);
}

/** A notice for the map, which is also hatched while none of its kinds is being recorded. */
export function coverageNotice(inView: EventsInView, map: HTMLElement): HTMLElement {
  const [summary, list] = [el("summary"), el("ul")];
  const advice = el("p", "quiet", "For these, an empty map does not mean that nothing happened.");
  const notice = el("details", { id: "coverage", className: "overlay" }, summary, advice, list);
  inView.listen(() => {
    const doubtful = inView.hasNoHistory ? [] : doubtfulKinds(inView);
    const count = kindsOn(view().off).length;
    const blind = doubtful.filter(({ tone }) => tone !== "partial");
    notice.hidden = doubtful.length === 0;
    map.classList.toggle("unrecorded", count > 0 && blind.length === count);
    const names = doubtful.map(({ kind }) => KINDS[kind].name);
    fill(summary, `Gaps in coverage: ${names.length === 1 ? names[0] : `${names.length} of ${count} kinds`}`);
    fill(list, ...doubtful.map(({ tone, label }, index) => el("li", {}, names[index], badge(tone, label))));
  });
  return notice;
}
