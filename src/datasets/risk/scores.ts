import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  type CiiScore,
  CiiScoreSchema,
  type GetRiskScoresRequest,
  type GetRiskScoresResponseSchema,
  RiskDaySchema,
  type StrategicRisk,
} from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { messageOf } from "../../base/errors.js";
import { sortedBy } from "../../base/order.js";
import { floorTo, isoDate, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { waitAtMost } from "../../base/waiting.js";
import { deepFreeze } from "../../feeds/snapshot.js";
import {
  boundsOf,
  changeSince,
  combine,
  coverageOf,
  FORMULA_VERSION,
  isScorable,
  withAdjustedWeights,
} from "../../models/risk-formula.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { countryByCode } from "../../reference/countries.js";
import { type CountryFilter, countriesOf, inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import type { Job } from "../../request/job.js";
import { copiedScores, type DailyScore, type Day, dailyScoreCopier } from "../series/daily-scores.js";
import { Recorder } from "../series/recorder.js";
import { riskSubject } from "../series/subjects.js";
import { type Components, componentsOf } from "./components.js";
import { RiskHistory } from "./history.js";
import { type KeptAircraft, type RiskInputs, readRiskInputs } from "./inputs.js";
import { regionByCountry, selectionOf, strategicRisks, trendOf } from "./regions.js";
import { noteOn, withSummary } from "./summary.js";

export interface Assessment {
  /** Of every country, scored or not. */
  components: Map<string, Components>;
  /** UNHCR's counts, for countries that have no displacement component because their population is unknown. */
  displacement: RiskInputs["displacement"];
  scores: CiiScore[];
  risks: StrategicRisk[];
  storeFailed: boolean;
}

type PastScores = (country: string) => DailyScore[];

const TREND_DAYS = 7;
const RECOMPUTE_MS = 5 * MINUTE_MS;
const STORE_FAILED =
  "The store of daily scores failed, so trends and history can be missing. The server's log has the cause.";

const shared = new WeakMap<Deps, RiskScores>();

/** One for all services, so that they compute once and record the same answer. */
export function riskScoresOf(deps: Deps): RiskScores {
  const scores = shared.get(deps) ?? new RiskScores(deps);
  shared.set(deps, scores);
  return scores;
}

export class RiskScores {
  readonly #history: RiskHistory;
  readonly #recorder: Recorder<typeof GetRiskScoresResponseSchema>;
  readonly #copyDays: (nowMs: number) => Promise<void>;
  readonly #aircraft: KeptAircraft = new Map();
  #latest: { dependencies: unknown[]; assessment: Promise<Assessment> } | undefined;

  constructor(private readonly deps: Deps) {
    this.#history = new RiskHistory(deps.store.documents);
    this.#copyDays = dailyScoreCopier(deps);
    this.#recorder = new Recorder(riskSubject, deps, async (context) => {
      const { scores, risks, storeFailed } = await this.assess(context);
      if (scores.length === 0) throw context.toUnavailableError();
      const historyError = storeFailed ? STORE_FAILED : "";
      return { ciiScores: scores, strategicRisks: risks, formulaVersion: FORMULA_VERSION, historyError };
    });
  }

  job(): Job {
    const job = this.#recorder.job();
    return { ...job, run: (context, lease) => job.run(context, lease).finally(() => this.#copyDays(context.nowMs)) };
  }

  async answer(
    {
      region,
      historyDays,
      asOf,
      ...where
    }: Pick<GetRiskScoresRequest, "region" | "historyDays" | "asOf"> & CountryFilter,
    context: RequestContext,
  ): Promise<MessageInitShape<typeof GetRiskScoresResponseSchema> & { ciiScores: CiiScore[] }> {
    const selection = selectionOf(region);
    const {
      ciiScores,
      strategicRisks: risks,
      formulaVersion,
      historyError,
      record,
    } = await this.#recorder.answer(asOf, context);
    const asked = countriesOf(where);
    const isAskedRegion = (name: string): boolean =>
      asked.length === 0 || asked.some((code) => regionByCountry().get(code) === name);
    const selected = ciiScores
      .filter((score) => inCountries(where, score.region))
      .map(withSummary)
      .filter(({ region: alpha2 }) =>
        selection?.country
          ? alpha2 === selection.country
          : !selection || regionByCountry().get(alpha2) === selection.region,
      );
    const unscored = asked.filter((code) => !ciiScores.some((score) => score.region === code));
    if (unscored.length > 0)
      context.note(gdelt, `There is too little data on conflict to score ${unscored.join(", ")}`);
    else if (selected.length === 0 && asked.length === 0)
      context.note(gdelt, `There is too little data on conflict to score ${selection?.country ?? selection?.region}`);
    // An old answer is not a score for the day of `as_of`.
    const answeredMs = Number(asOf ?? context.nowMs) - (record?.ageSeconds ?? 0) * SECOND_MS;
    const [date, count] = [isoDate(answeredMs), historyDays - 1];
    let past: PastScores | undefined = () => [];
    if (count > 0 && asOf === undefined) past = await this.#storedDays(context.nowMs, count);
    else if (count > 0) {
      await this.#copyDays(context.nowMs);
      const countries = selected.map((score) => score.region);
      past = await copiedScores(needHistory(this.deps.store).series, countries, {
        formulaVersion,
        beforeMs: answeredMs,
        count,
      });
    }
    const withHistory = (score: CiiScore): CiiScore => {
      const days = [
        ...(past?.(score.region) ?? []),
        { date, combinedScore: score.combinedScore, coverage: score.coverage, formulaVersion },
      ];
      return { ...score, history: days.map((day) => create(RiskDaySchema, day)) };
    };
    return {
      note: noteOn(selected),
      ciiScores: historyDays > 0 ? selected.map(withHistory) : selected,
      strategicRisks: risks.filter(
        (risk) => (!selection || risk.region === selection.region) && isAskedRegion(risk.region),
      ),
      formulaVersion,
      historyError: past ? historyError : STORE_FAILED,
      record,
    };
  }

  async #storedDays(nowMs: number, count: number): Promise<PastScores | undefined> {
    // The documents expire, so what is served of them is copied to history first.
    await this.#fromStore(this.#copyDays(nowMs));
    const days = await this.#fromStore(this.#history.before(nowMs, count));
    if (!days) return undefined;
    return (country) =>
      days.flatMap(({ date, formulaVersion, day: { [country]: then } }) =>
        then ? [{ date, combinedScore: then.score, coverage: then.coverage, formulaVersion }] : [],
      );
  }

  /** Computed again only when an input has changed, or a few minutes have passed. */
  async assess(context: RequestContext): Promise<Assessment> {
    const inputs = await readRiskInputs(context, this.deps, this.#aircraft);
    const { archive, release, displacement, populations, outages, aircraft } = inputs;
    const dependencies = [
      floorTo(context.nowMs, RECOMPUTE_MS),
      archive?.untilMs,
      archive?.files.length,
      release?.events,
      displacement,
      populations,
      outages,
      aircraft?.snapshot,
    ];
    if (!this.#latest?.dependencies.every((part, index) => part === dependencies[index])) {
      this.#latest = { dependencies, assessment: this.#compute(inputs, context.nowMs) };
    }
    return this.#latest.assessment;
  }

  async #compute(inputs: RiskInputs, nowMs: number): Promise<Assessment> {
    const components = await componentsOf(inputs, nowMs);
    const week = await this.#fromStore(this.#history.before(nowMs, TREND_DAYS));
    const today: Day = {};
    const changes = new Map<string, number | undefined>();
    const scores: CiiScore[] = [];
    for (const [region, found] of components) {
      if (!isScorable(found)) continue;
      const known = withAdjustedWeights(found);
      const parts = Object.values(known);
      const [combinedScore, coverage] = [combine(parts), coverageOf(parts)];
      today[region] = {
        score: combinedScore,
        coverage,
        components: Object.fromEntries(parts.map(({ name, score }) => [name, score])),
      };
      const change = week
        ?.filter(({ formulaVersion }) => formulaVersion === FORMULA_VERSION)
        .map(({ day }) => changeSince(day[region]?.components ?? {}, known))
        .find((points) => points !== undefined);
      changes.set(region, change);
      const countryName = countryByCode(region)?.name;
      scores.push(
        create(CiiScoreSchema, {
          region,
          countryName,
          combinedScore,
          ...boundsOf(combinedScore, coverage),
          coverage,
          components: parts,
          trend: trendOf(change),
          computedAt: BigInt(nowMs),
        }),
      );
    }
    const isStored =
      scores.length === 0 || (await this.#fromStore(this.#history.record(today, nowMs).then(() => true)));
    const ranked = deepFreeze(sortedBy(scores, ({ combinedScore, region }) => [-combinedScore, region]));
    return {
      components,
      displacement: inputs.displacement,
      scores: ranked,
      risks: deepFreeze(strategicRisks(ranked, changes)),
      storeFailed: !week || !isStored,
    };
  }

  /** Undefined when the store fails or hangs. The scores do not depend on it. */
  async #fromStore<Result>(work: Promise<Result>): Promise<Result | undefined> {
    let outcome: { result: Result } | { cause: string } = { cause: "it did not answer in time" };
    const settled = work.then(
      (result) => (outcome = { result }),
      (error: unknown) => (outcome = { cause: this.deps.secrets.redact(messageOf(error)) }),
    );
    await waitAtMost(settled, this.deps.timing.refreshWaitMs);
    if ("result" in outcome) return outcome.result as Result;
    this.deps.log.warn(outcome, "daily risk scores could not be stored or read");
    return undefined;
  }
}
