import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type CableHealthRecordSchema,
  CableHealthRecord_Status as Status,
} from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { groupBy } from "../../base/maps.js";
import { round } from "../../base/numbers.js";
import { compareText } from "../../base/order.js";
import { DAY_MS } from "../../base/time.js";
import type { Point } from "../../geo/geometry.js";
import { isInForce } from "../../models/navigational-warnings.js";
import { ngaMsi, ngaWarnings } from "../../providers/nga-msi/index.js";
import { type Cable, cableIsPlanned, cableRoutes } from "../../providers/submarine-cable-map/index.js";
import type { RequestContext } from "../../request/context.js";
import { type Signal, type SignalKind, signalsOf } from "./signals.js";

type Health = MessageInitShape<typeof CableHealthRecordSchema>;

const KINDS: Record<SignalKind, { weight: number; halfLifeMs: number; words: string }> = {
  fault: { weight: 1, halfLifeMs: 30 * DAY_MS, words: "A fault or repair" },
  "spot-work": { weight: 0.55, halfLifeMs: 14 * DAY_MS, words: "Cable work in one place" },
  "route-work": { weight: 0.1, halfLifeMs: 14 * DAY_MS, words: "Cable work along a route, probably laying," },
};
// Higher than any score for an unnamed cable or for work without a fault.
const FAULT_FROM = 0.6;
const DEGRADED_FROM = 0.15;
const MAX_EVIDENCE = 3;

export interface CableAssessment {
  id: string;
  health: Health;
  /** Where the strongest warning is. */
  location: Point | undefined;
}

/** The cables that a warning in force may be about, by id. */
export async function readCableHealth(context: RequestContext): Promise<Record<string, Health>> {
  return Object.fromEntries((await assessCables(context)).map(({ id, health }) => [id, health]));
}

export async function assessCables(context: RequestContext): Promise<CableAssessment[]> {
  const [{ value: notices }, { value: cables }] = await Promise.all([
    context.read(ngaWarnings, null),
    context.read(cableRoutes, null),
  ]);
  if (!notices || !cables) throw context.toUnavailableError();
  context.note(
    ngaMsi,
    "Health is inferred from warnings, not measured. A cable that is not listed has no warning near it, which does not show that it works",
  );

  const inForce = (await signalsOf([notices, cables])).filter(({ notice }) => isInForce(notice, context.nowMs));
  const byCable = groupBy(inForce, ({ cable }) => cable);
  const assessments = await Promise.all([...byCable].map(([cable, signals]) => assess(cable, signals, context)));
  return assessments.sort((a, b) => compareText(a.id, b.id));
}

async function assess(cable: Cable, signals: readonly Signal[], context: RequestContext): Promise<CableAssessment> {
  const ranked = signals.toSorted((a, b) => scoreOf(b, context.nowMs) - scoreOf(a, context.nowMs));
  const strongest = ranked[0] as Signal;
  const unchecked = round(scoreOf(strongest, context.nowMs), 2);
  const isPlanned = unchecked >= DEGRADED_FROM && (await context.read(cableIsPlanned, cable.id)).value === true;
  const score = isPlanned ? 0 : unchecked;
  const health = {
    name: cable.name,
    status: score >= FAULT_FROM ? Status.FAULT : score >= DEGRADED_FROM ? Status.DEGRADED : Status.OK,
    score,
    confidence: round(0.9 * strongest.match, 2),
    lastUpdated: BigInt(Math.max(...signals.map(issuedAtMs))),
    evidence: ranked
      .slice(0, MAX_EVIDENCE)
      .map((signal) => ({ source: ngaMsi.id, summary: summaryOf(signal, isPlanned), ts: BigInt(issuedAtMs(signal)) })),
  };
  return { id: cable.id, health, location: strongest.notice.warning.location };
}

function issuedAtMs({ notice }: Signal): number {
  return Number(notice.warning.issuedAt);
}

function scoreOf(signal: Signal, nowMs: number): number {
  const { weight, halfLifeMs } = KINDS[signal.kind];
  return weight * signal.match * 0.5 ** (Math.max(nowMs - issuedAtMs(signal), 0) / halfLifeMs);
}

function summaryOf({ kind, offRouteKm, notice }: Signal, isPlanned: boolean): string {
  const where =
    offRouteKm === undefined ? "on this cable, by name" : `${Math.round(offRouteKm)} km from the charted route`;
  return `${KINDS[kind].words} ${where}${isPlanned ? "; the cable is not yet in service" : ""}. ${notice.warning.title}`;
}
