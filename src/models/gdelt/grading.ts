// Picks the reports that are likely to be what GDELT coded them as, and in the right country.

import { conflictCountries } from "../../reference/conflict-countries.js";
import { countriesNamed, headlineOf, namesPlace } from "./headline.js";
import { LIST, type Report } from "./reports.js";
import * as words from "./vocabulary.js";

/** Where the headline puts it: at the report's town or province, in its country, in another one, or nowhere. */
type Naming = "place" | "country" | "elsewhere" | "nowhere";

type Rule = (report: Report, headline: string, naming: Naming) => boolean;

// GDELT files much of Gaza and the West Bank under Israel.
const areaOf = (country: string): string => (country === "PS" ? "IL" : country);
const conflictIn = ({ country }: Report) => conflictCountries().get(country)?.level;

function namingOf(report: Report, headline: string): Naming {
  if (namesPlace(headline, report.placeName)) return "place";
  const named = countriesNamed(headline).map(areaOf);
  if (named.length === 0) return "nowhere";
  return named.includes(areaOf(report.country)) ? "country" : "elsewhere";
}

/** The more peaceful the country, the more the headline must say. */
const isArmedViolence: Rule = (report, headline, naming) => {
  const hasGroup = words.ARMED_GROUPS.test(headline);
  const hasForce = hasGroup || words.FORCES.test(headline);
  const hasAct = words.VIOLENT_ACTS.test(headline);
  const isNamed = naming !== "nowhere";
  const isArmedInTown = report.isArmed && report.level !== "country";
  const level = conflictIn(report);
  if (words.NOT_COMBAT.test(headline) && !(level && hasForce && hasAct)) return false;
  if (level === "war") {
    if (!headline) return isArmedInTown;
    return (hasForce && hasAct) || ((hasForce || hasAct) && (isNamed || report.level !== "country"));
  }
  if (level === "regional") {
    if (hasForce && hasAct) return isNamed || report.level !== "country";
    return isNamed && report.isArmed && words.DEADLY_ATTACK.test(headline);
  }
  // At peace, a war is a price war or another country's, and so is a known group's.
  if (!hasAct || !words.FORCES.test(headline.replace(/\bwars?\b/g, ""))) return false;
  return isNamed || (isArmedInTown && !hasGroup);
};

/** A protest is often placed in the country that it is about, above all when that is at war. */
const isUnrest: Rule = (report, headline, naming) => {
  if (!words.PROTESTS.test(headline) || words.NOT_YET.test(headline)) return false;
  const withoutCause = headline.replace(/\b(?:pro|anti|against|over|for) \w+/g, "");
  const isNamed = ["place", "country"].includes(namingOf(report, withoutCause));
  return isNamed || (naming === "nowhere" && report.level !== "country" && conflictIn(report) !== "war");
};

function isGoodNews({ category }: Report, headline: string): boolean {
  if (words.PROMOTION.test(headline)) return false;
  // GDELT takes a release of funds or of a film for that of a prisoner.
  if (category === "peace") return words.PEACEMAKING.test(headline);
  if (words.AID.test(headline) || words.PEACEMAKING.test(headline)) return true;
  return words.AGREEMENTS.test(headline) && countriesNamed(headline).length > 0;
}

const RULES: readonly [list: number, rule: Rule][] = [
  [LIST.armed, isArmedViolence],
  [LIST.unrest, isUnrest],
  [LIST.positive, isGoodNews],
];

const NAMING_POINTS = { place: 8, country: 4, nowhere: 0, elsewhere: 0 };
const CONFLICT_POINTS = { war: 3, regional: 1.5, none: 0 };

/** Ranks the places of one article. */
function pointsOf(report: Report, naming: Naming): number {
  const conflict = report.lists & LIST.armed ? CONFLICT_POINTS[conflictIn(report) ?? "none"] : 0;
  return NAMING_POINTS[naming] + conflict + (report.level === "country" ? 0 : 1) + (report.isArmed ? 0.25 : 0);
}

/** Marks at most one report of each article on each list as `LIST.likely`: that of its best place. */
export function graded(reports: readonly Report[]): Report[] {
  const likely = new Set<Report>();
  for (const [list, rule] of RULES) {
    const best = new Map<string, { report: Report; points: number }>();
    for (const report of reports) {
      if (!(report.lists & list) || !report.url) continue;
      const headline = headlineOf(report.url);
      if (words.NOT_NEWS_OF_IT.test(headline)) continue;
      const naming = namingOf(report, headline);
      if (naming === "elsewhere" || !rule(report, headline, naming)) continue;
      const points = pointsOf(report, naming);
      if (points > (best.get(report.url)?.points ?? -1)) best.set(report.url, { report, points });
    }
    for (const { report } of best.values()) likely.add(report);
  }
  return reports.map((report) => (likely.has(report) ? { ...report, lists: report.lists | LIST.likely } : report));
}
