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
    return (hasForce && hasAct) || ((hasForce || hasAct) && (isNamed || isArmedInTown));
  }
  if (!hasForce || !hasAct) return false;
  if (level === "regional") return isNamed || report.level !== "country";
  // A known group has a war of its own, which a report from a peaceful country is only commenting on.
  return isNamed || (isArmedInTown && !hasGroup && !headline.includes(" war"));
};

const isUnrest: Rule = ({ level }, headline, naming) =>
  words.PROTESTS.test(headline) && !words.NOT_YET.test(headline) && (naming !== "nowhere" || level !== "country");

const isGoodNews: Rule = (_, headline) => words.GOOD_NEWS.test(headline) && !words.PROMOTION.test(headline);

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
