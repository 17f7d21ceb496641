// A score in words. They are made when it is served, so scores recorded by an earlier version have them too.
import type { CiiScore, RiskComponent } from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { listed } from "../../base/words.js";
import { deepFreeze } from "../../feeds/snapshot.js";
import { COMPONENT_NAMES, type ComponentName, MIN_RELIABLE_COVERAGE } from "../../models/risk-formula.js";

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

export const isThin = ({ coverage }: CiiScore): boolean => coverage < MIN_RELIABLE_COVERAGE;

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
  const gaps = missing.length > 0 ? ` There is no data on ${listed(missing, "or")}.` : "";
  // Deaths alone give enough coverage, so a thin score always rests on a few articles.
  if (isThin(score)) return `${NOT_ENOUGH}: there is too little news.${gaps}`;
  const leading = leadingComponent(score);
  return `${score.combinedScore} of 100${leading ? `, led by ${WORDS[leading.name as ComponentName]}` : ""}.${gaps}`;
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
