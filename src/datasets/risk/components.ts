import type { CountryDisplacement } from "../../../gen/worldmon/displacement/v1/displacement_pb.js";
import { InternetOutage_Severity as Severity } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { addTo } from "../../base/maps.js";
import { grouped, round, sum } from "../../base/numbers.js";
import { Slice } from "../../base/slices.js";
import { DAY_MS, HOUR_MS, isoDate } from "../../base/time.js";
import { countryAt } from "../../geo/borders.js";
import { sumTallies } from "../../models/gdelt/event-file.js";
import {
  type ComponentName,
  deathsMeasure,
  displacementMeasure,
  flightsMeasure,
  type Measure,
  MIN_ARTICLES,
  outageMeasure,
  reportsMeasure,
} from "../../models/risk-formula.js";
import { FILE_MS } from "../../providers/gdelt/events.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { ioda } from "../../providers/ioda/index.js";
import { statesCovered } from "../../providers/ucdp/countries.js";
import { monthStartMs, ucdp } from "../../providers/ucdp/releases.js";
import { unhcr } from "../../providers/unhcr/index.js";
import { allCountries } from "../../reference/countries.js";
import { overlaps } from "../../request/range.js";
import type { RiskInputs } from "./inputs.js";

export interface Component extends Measure {
  name: ComponentName;
  evidence: string;
  provider: string;
}

export type Components = Partial<Record<ComponentName, Component>>;
type Finding = [alpha2: string, component: Component];

const WEEK_MS = 7 * DAY_MS;

function* fromReports({ archive }: RiskInputs): Iterable<Finding> {
  if (!archive) return;
  // The tallies of a file that was not graded count doubtful reports too, which the scale is not made for.
  const files = archive.files.filter(({ stampMs, isGraded }) => isGraded && stampMs > archive.untilMs - WEEK_MS);
  const tallies = sumTallies(files);
  const span = `${(files.length * FILE_MS) / HOUR_MS} hours of news up to ${isoDate(archive.untilMs)}`;
  const worldTotal = (what: "all" | "armed" | "protest"): number =>
    sum([...tallies.values()].map((tally) => tally[what]));
  for (const [name, what, subject] of [
    ["armed_reports", "armed", "armed violence"],
    ["protest_reports", "protest", "protest"],
  ] as const) {
    const worldShare = worldTotal(what) / worldTotal("all");
    for (const [alpha2, { all, [what]: articles }] of tallies) {
      if (all < MIN_ARTICLES) continue;
      const evidence = `${grouped(articles)} of ${grouped(all)} articles were machine-coded as ${subject} (worldwide ${round(worldShare * 100, 2)} %), in ${span}`;
      yield [alpha2, { name, ...reportsMeasure(name, articles, all, worldShare), evidence, provider: gdelt.id }];
    }
  }
}

function* fromDeaths({ release }: RiskInputs): Iterable<Finding> {
  if (!release) return;
  const startMs = monthStartMs(release.month);
  // For a state that UCDP covers, no events means zero deaths and not missing data.
  const deaths = new Map(statesCovered().map((alpha2) => [alpha2, 0]));
  for (const { country, deathsBest, dateEnd } of release.events) {
    if (country && dateEnd >= startMs) addTo(deaths, country, deathsBest);
  }
  for (const [alpha2, count] of deaths) {
    const evidence = `${grouped(count)} deaths in organised violence in ${isoDate(startMs).slice(0, 7)}, by provisional records`;
    yield [alpha2, { name: "deaths", ...deathsMeasure(count), evidence, provider: ucdp.id }];
  }
}

export const displacedFrom = ({ refugees, asylumSeekers, idps, othersInNeed = 0n }: CountryDisplacement): number =>
  Number(refugees + asylumSeekers + idps + othersInNeed);

export const displacedText = (displaced: number, year: number): string =>
  `${grouped(displaced)} people from it were displaced in ${year}`;

function* fromDisplacement({ displacement, populations = [] }: RiskInputs): Iterable<Finding> {
  if (!displacement) return;
  const people = new Map(populations.map(({ countryCode, value }) => [countryCode, value]));
  for (const country of displacement.countries) {
    const population = people.get(country.code);
    if (!population) continue;
    const displaced = displacedFrom(country);
    const evidence = `${displacedText(displaced, displacement.year)}, against a population of ${grouped(population)}`;
    const measure = displacementMeasure(displaced, population);
    yield [country.code, { name: "displacement", ...measure, evidence, provider: unhcr.id }];
  }
}

const WORST = {
  [Severity.SEVERITY_UNSPECIFIED]: "none",
  [Severity.PARTIAL]: "partial",
  [Severity.MAJOR]: "major",
  [Severity.TOTAL]: "total",
} as const;

function* fromOutages({ outages }: RiskInputs, nowMs: number): Iterable<Finding> {
  if (!outages) return;
  const worst = new Map<string, Severity>();
  for (const { country, severity, detectedAt, endedAt } of outages) {
    const isRecent = overlaps({ startMs: nowMs - WEEK_MS, endMs: nowMs }, detectedAt, endedAt);
    if (isRecent) worst.set(country, Math.max(worst.get(country) ?? 0, severity));
  }
  for (const { alpha2 } of allCountries()) {
    const grade = WORST[worst.get(alpha2) ?? Severity.SEVERITY_UNSPECIFIED];
    const evidence = `${grade === "none" ? "No" : `A ${grade}`} national internet outage was detected in the last 7 days`;
    yield [alpha2, { name: "outages", ...outageMeasure(grade), evidence, provider: ioda.id }];
  }
}

/** Only for countries with aircraft overhead. Most war zones have no receivers, so zero would be misleading. */
async function fromAircraft({ aircraft }: RiskInputs): Promise<Finding[]> {
  if (!aircraft) return [];
  const counts = new Map<string, { all: number; foreign: number }>();
  const slice = new Slice();
  for (const { location, operatorCountry, onGround } of aircraft.snapshot.flights) {
    const below = location && !onGround ? countryAt(location)?.alpha2 : undefined;
    if (slice.spent()) await slice.next();
    if (!below) continue;
    const { all, foreign } = counts.get(below) ?? { all: 0, foreign: 0 };
    counts.set(below, { all: all + 1, foreign: foreign + Number(!!operatorCountry && operatorCountry !== below) });
  }
  return [...counts].map(([alpha2, { all, foreign }]) => {
    const evidence = `${foreign} of ${all} military aircraft heard over it are foreign`;
    return [alpha2, { name: "military_flights", ...flightsMeasure(foreign), evidence, provider: aircraft.provider }];
  });
}

/** What is known of each country, by alpha-2 code. */
export async function componentsOf(inputs: RiskInputs, nowMs: number): Promise<Map<string, Components>> {
  const findings = [
    ...fromReports(inputs),
    ...fromDeaths(inputs),
    ...fromDisplacement(inputs),
    ...fromOutages(inputs, nowMs),
    ...(await fromAircraft(inputs)),
  ];
  const byCountry = new Map<string, Components>();
  for (const [alpha2, component] of findings)
    byCountry.set(alpha2, { ...byCountry.get(alpha2), [component.name]: component });
  return byCountry;
}
