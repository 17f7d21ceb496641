import { Slice } from "../../base/slices.js";
import { derivedFrom } from "../../feeds/derived.js";
import { distanceKm, KM_PER_DEGREE, type Point, wrapLongitude } from "../../geo/geometry.js";
import { type Notice, withoutRepeats } from "../../models/navigational-warnings.js";
import type { Cable } from "../../providers/submarine-cable-map/index.js";
import { cableFinder } from "./names.js";

/** `route-work` is spread along a route, like cable laying. `spot-work` is in one place, like a repair. */
export type SignalKind = "fault" | "spot-work" | "route-work";

/** A warning that may be about a cable. */
export interface Signal {
  cable: Cable;
  notice: Notice;
  kind: SignalKind;
  /** 0 to 1: how likely it is that this cable is meant. */
  match: number;
  /** Undefined when the warning names the cable. */
  offRouteKm: number | undefined;
}

const NEAR_ROUTE_KM = 50;
const NAMED_WITHIN_KM = 300;
const SPOT_KM = 100;
const MAX_POSITIONS = 15;

const TOWED_CABLES = /TOWING [^.]{0,60}?CABLES?\b/g;
const WORK = /CABLE (?:OPERATIONS|REPAIRS?|LAYING|MAINTENANCE|WORKS?)\b|CABLE ?SHIP/;
const FAULT =
  /\bCABLES? (?:[A-Z0-9-]{1,20} ){0,2}(?:FAULTS?|BREAKS?|BROKEN|DAMAGED?|SEVERED|CUT|REPAIRS?)\b|\b(?:DAMAGED|BROKEN|SEVERED|(?:REPAIRS?|DAMAGE|FAULT) (?:TO|OF|ON|IN)) (?:[A-Z0-9-]{1,20} ){0,4}CABLES?\b/;
const NOT_AN_EVENT = /\b(?:AVOID|PREVENT|RISK OF|NO) (?:[A-Z]{1,12} )?DAMAGE\b/g;

export function kindOf({ subject, shapes }: Pick<Notice, "subject" | "shapes">): SignalKind | undefined {
  // Most mentions of cables are of survey ships towing streamers.
  const text = subject.replace(TOWED_CABLES, "").replace(NOT_AN_EVENT, "");
  if (FAULT.test(text)) return "fault";
  if (!WORK.test(text) || text.startsWith("SURVEY")) return undefined;
  const [first, ...others] = shapes.flatMap(({ points }) => points);
  return first && others.some((point) => distanceKm(first, point) > SPOT_KM) ? "route-work" : "spot-work";
}

/** Expired warnings are included. */
export const signalsOf = derivedFrom(findSignals);

async function findSignals([notices, cables]: [readonly Notice[], readonly Cable[]]): Promise<Signal[]> {
  const namedIn = cableFinder(cables);
  const slice = new Slice();
  const signals: Signal[] = [];
  for (const notice of withoutRepeats(notices.filter(({ subject }) => subject.includes("CABLE")))) {
    const kind = kindOf(notice);
    // The score decays with age, so an undated warning cannot be scored.
    if (!kind || notice.warning.issuedAt === undefined) continue;
    const all = notice.shapes.flatMap(({ points }) => points);
    const positions = all.filter((_, index) => index % Math.ceil(all.length / MAX_POSITIONS) === 0);
    const named = [...namedIn(notice.subject)].filter(
      (cable) => positions.length === 0 || offRouteKm(positions, cable) <= NAMED_WITHIN_KM,
    );
    signals.push(...named.map((cable) => ({ cable, notice, kind, match: 1, offRouteKm: undefined })));
    if (named.length > 0) continue;

    const near: { cable: Cable; km: number }[] = [];
    for (const cable of cables) {
      const km = offRouteKm(positions, cable);
      if (km < NEAR_ROUTE_KM) near.push({ cable, km });
      if (slice.spent()) await slice.next();
    }
    // The more cables are near, the less likely each is to be the one meant.
    for (const { cable, km } of near)
      signals.push({
        cable,
        notice,
        kind,
        offRouteKm: km,
        match: (0.5 * (1 - km / NEAR_ROUTE_KM)) / Math.sqrt(near.length),
      });
  }
  return signals;
}

/** The median over the positions, so that a trackline that only crosses a route is not near it. */
function offRouteKm(positions: readonly Point[], cable: Cable): number {
  const distances = positions.map((position) =>
    Math.min(...cable.lines.map((line) => distanceToLineKm(position, line))),
  );
  return distances.sort((a, b) => a - b)[Math.floor(distances.length / 2)] ?? Number.POSITIVE_INFINITY;
}

/** Uses a flat projection around the point, because GeoJSON lines are straight in longitude and latitude. */
function distanceToLineKm({ latitude, longitude }: Point, line: Float32Array): number {
  const longitudeScale = Math.cos((latitude * Math.PI) / 180);
  let minSquared = Number.POSITIVE_INFINITY;
  for (let at = 0; at + 3 < line.length; at += 2) {
    const span = (line[at + 2] as number) - (line[at] as number);
    const x = (wrapLongitude((line[at] as number) + span / 2 - longitude) - span / 2) * longitudeScale;
    const y = (line[at + 1] as number) - latitude;
    const dx = span * longitudeScale;
    const dy = (line[at + 3] as number) - (line[at + 1] as number);
    const along = Math.min(Math.max(-(x * dx + y * dy) / (dx * dx + dy * dy || 1), 0), 1);
    minSquared = Math.min(minSquared, (x + along * dx) ** 2 + (y + along * dy) ** 2);
  }
  return Math.sqrt(minSquared) * KM_PER_DEGREE;
}
