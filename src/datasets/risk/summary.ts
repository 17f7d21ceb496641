// A score in words. They are made when it is served, so scores recorded by an earlier version have them too.
import type { CiiScore, RiskComponent } from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { listed } from "../../base/words.js";
import { deepFreeze } from "../../feeds/snapshot.js";
import { COMPONENT_NAMES, type ComponentName, ENOUGH_COVERAGE } from "../../models/risk-formula.js";

export const NOT_ENOUGH = "Not enough is known";
export const UNSCORED = `${NOT_ENOUGH}: there is no data on deaths in organised violence, and too little news.`;

const WORDS: Readonly<Record<ComponentName, string>> = {
  armed_reports: "news of armed violence",
  deaths: "deaths in organised violence",
  displacement: "displacement",
  outages: "internet outages",
  protest_reports: "news of protest",
  military_flights: "military flights",
};

/** Half of the full weight of `armed_reports`. */
const LITTLE_NEWS = 0.15;
/** A lower bound from here up is worth saying even on thin evidence, so that a war is not hidden by an outage. */
const TELLING_SCORE = 10;

export const isThin = ({ coverage }: CiiScore): boolean => coverage < ENOUGH_COVERAGE;

/** The component that adds most to the score. Undefined when none adds anything. */
export function leadingComponent({ components }: CiiScore): RiskComponent | undefined {
  const [first] = components.toSorted((a, b) => b.score * b.weight - a.score * a.weight);
  return first?.score ? first : undefined;
}

function missingFrom({ components }: CiiScore): ComponentName[] {
  return COMPONENT_NAMES.filter((name) => !components.some((component) => component.name === name));
}

export function summaryOf(score: CiiScore): string {
  const missing = missingFrom(score).map((name) => WORDS[name]);
  const noData = missing.length > 0 ? `no data on ${listed(missing, "or")}` : undefined;
  if (isThin(score)) {
    const hasLittleNews = score.components.some(({ name, weight }) => name === "armed_reports" && weight < LITTLE_NEWS);
    const lacks = [hasLittleNews && "little news", noData].filter(Boolean).join(", and ");
    const floor = score.scoreLow >= TELLING_SCORE ? ` What is known puts it at ${score.scoreLow} of 100 or more.` : "";
    return `${NOT_ENOUGH}: there is ${lacks}.${floor}`;
  }
  const leading = leadingComponent(score);
  const cause = leading ? `, led by ${WORDS[leading.name as ComponentName]}` : "";
  return `${score.combinedScore} of 100${cause}.${noData ? ` There is ${noData}.` : ""}`;
}

/** Empty when any of the scores rests on enough. */
export function noteOn(scores: readonly CiiScore[]): string {
  const [first] = scores;
  if (!first) return UNSCORED;
  if (!scores.every(isThin)) return "";
  return scores.length === 1 ? summaryOf(first) : `${NOT_ENOUGH} of any of these countries. Each summary says why.`;
}

const summarised = new WeakMap<CiiScore, CiiScore>();

/** The same frozen record each time, so that the encoder keeps its bytes. */
export function withSummary(score: CiiScore): CiiScore {
  const known =
    summarised.get(score) ??
    deepFreeze({
      ...score,
      summary: summaryOf(score),
      thinEvidence: isThin(score),
      missingComponents: missingFrom(score),
    });
  summarised.set(score, known);
  return known;
}
