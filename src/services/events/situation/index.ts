// Gathers the parts of a situation. One that fails is named, and the rest are still given.
import { Event_Confidence, Event_Kind } from "../../../../gen/worldmon/events/v1/event_pb.js";
import type { GetSituationRequest, GetSituationResponse } from "../../../../gen/worldmon/events/v1/situation_pb.js";
import { ApiError, messageOf } from "../../../base/errors.js";
import { readLatest } from "../../../datasets/events/latest.js";
import type { Scan } from "../../../datasets/events/scan.js";
import { riskScoresOf } from "../../../datasets/risk/scores.js";
import { riskSubject } from "../../../datasets/series/subjects.js";
import { readAdvisories, travelAdvisories } from "../../../datasets/travel-advisories.js";
import { gapsIn } from "../../../ingest/kind-coverage.js";
import { geonames } from "../../../providers/geonames/index.js";
import type { RequestContext } from "../../../request/context.js";
import type { Deps } from "../../../request/domain.js";
import { ALL_KINDS, coverageFor, type EventDeps, pastTime, periodOf, prepare, selectionOf } from "../question.js";
import { countriesOf, recordedAdvisories } from "./countries.js";
import { baselineOf, eventsOfKind, type KindEvents, usualOf, worstOf } from "./events.js";
import { type Findings, MAX_COUNTRIES, MAX_EVENTS, type Part } from "./findings.js";
import { peopleOf } from "./people.js";
import { replyOf } from "./reply.js";

export const situationProviders = [...riskSubject.providers, travelAdvisories, geonames];

/** Advisories have a part of their own. */
const KINDS = ALL_KINDS.filter((kind) => kind !== Event_Kind.TRAVEL_ADVISORY);

export async function getSituation(
  deps: EventDeps & { app: Deps },
  request: GetSituationRequest,
  context: RequestContext,
): Promise<GetSituationResponse> {
  const { app } = deps;
  const asOfMs = pastTime(request.asOf, "as_of", context);
  const momentMs = asOfMs ?? context.nowMs;
  const period = periodOf(request, momentMs);
  const filters = { kinds: KINDS, minSeverity: 0, minConfidence: Event_Confidence.MEDIUM, countries: [] };
  const selection = await selectionOf({ ...request, ...filters }, context);
  const { areas } = selection;
  const scan = { ...selection, period, asOfMs };

  const failures = new Map<Part, string>();
  const reports: RequestContext[] = [];
  // With a source report of its own, a part's error names only its own providers.
  async function attempt<Result>(part: Part, work: (own: RequestContext) => Promise<Result>) {
    const own = context.fork();
    reports.push(own);
    try {
      return await work(own);
    } catch (error) {
      if (!(error instanceof ApiError))
        app.log.error({ part, cause: app.secrets.redact(messageOf(error)) }, "a part of a situation failed");
      failures.set(part, error instanceof ApiError ? error.message : "The server's log has the cause.");
      return undefined;
    }
  }

  const [record, risk, standing] = await Promise.all([
    attempt("events", (own) => readRecord(deps, scan, own)),
    attempt("risks", (own) => riskScoresOf(app).answer({ region: "", historyDays: 0, asOf: request.asOf }, own)),
    asOfMs === undefined ? attempt("advisories", needAdvisories) : undefined,
  ]);
  const countries = await countriesOf(areas, risk?.ciiScores ?? [], MAX_COUNTRIES + 1);
  const worst = worstOf(record?.kinds ?? [], MAX_EVENTS);
  const worstEvents = worst.map(({ stored }) => stored.event);
  const [usual, advisories, people] = await Promise.all([
    record && attempt("usual", (own) => readUsual(deps, scan, record.kinds, own)),
    asOfMs === undefined || countries.length === 0
      ? standing
      : attempt("advisories", () => recordedAdvisories(deps.history.events, countries, asOfMs)),
    attempt("people", (own) => peopleOf(areas, worstEvents, own, app.settings)),
  ]);

  for (const { sourceReport } of reports) context.sourceReport.merge(sourceReport, true);
  // A past score brings its own sources, which no merge carries over.
  const sources = [context, ...reports]
    .flatMap(({ sourceReport }) => sourceReport.sources(app.settings.sandbox))
    .filter(({ provider }, index, all) => all.findIndex((other) => other.provider === provider) === index);
  const findings: Findings = {
    request,
    areas,
    period,
    momentMs,
    isSample: app.settings.sandbox,
    record,
    worst,
    usual,
    countries,
    scores: risk?.ciiScores,
    riskNote: risk?.record?.ageSeconds ? risk.record.note : undefined,
    advisories,
    people,
    failures,
    sources,
  };
  const reply = replyOf(findings);
  context.sourceReport.abridge(reply.sources);
  return reply;
}

async function needAdvisories(context: RequestContext) {
  const advisories = await readAdvisories(context);
  if (!advisories) throw context.toUnavailableError();
  return advisories;
}

async function readRecord(deps: EventDeps, scan: Scan, context: RequestContext): Promise<Findings["record"]> {
  const { history } = deps;
  await prepare(deps, context, KINDS, scan.asOfMs);
  // Coverage is read first, so that it never vouches for events that were recorded after they were read.
  const coverage = await coverageFor(deps, context, scan, scan.period, scan.asOfMs);
  async function read(asOfMs: number | undefined): Promise<KindEvents[]> {
    const kinds: KindEvents[] = [];
    for (const kind of KINDS) kinds.push(await eventsOfKind(history.events, { ...scan, asOfMs }, kind));
    return kinds;
  }
  if (scan.asOfMs !== undefined) return { coverage, kinds: await read(scan.asOfMs) };
  return { coverage, kinds: (await readLatest(history, context.nowMs, read)).result };
}

async function readUsual(
  deps: EventDeps,
  scan: Scan,
  kinds: readonly KindEvents[],
  context: RequestContext,
): Promise<Findings["usual"]> {
  const usual = new Map<Event_Kind, number | undefined>();
  const period = baselineOf(scan.period);
  if (period.endMs < period.startMs) return usual;
  const { events } = deps.history;
  for (const coverage of await coverageFor(deps, context, scan, period, scan.asOfMs)) {
    const { kind } = coverage;
    // A provider that gives events now must have been read then too, or its arrival would look like a surge.
    const sources = new Set(kinds.find((found) => found.kind === kind)?.matches.map(({ stored }) => stored.source));
    const gaps = [...coverage.gaps];
    for (const source of sources)
      gaps.push(...gapsIn(period, await events.coveredPeriods([source], period, scan.asOfMs)));
    usual.set(kind, coverage.seesArea ? await usualOf(events, scan, kind, gapsIn(period, gaps)) : undefined);
  }
  return usual;
}
