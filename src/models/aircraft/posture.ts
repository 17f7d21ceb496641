import { create } from "@bufbuild/protobuf";
import { type TheaterPosture, TheaterPostureSchema } from "../../../gen/worldmon/military/v1/military_pb.js";
import { MINUTE_MS } from "../../base/time.js";
import { type Theater, theaterAt } from "../../reference/theaters.js";
import type { MilitarySnapshot } from "./military.js";
import { COMBAT_ROLES } from "./roles.js";

const OLDEST_GRADED_MS = 30 * MINUTE_MS;

/** Why no theater can be graded from this snapshot, if none can. */
export function whyUngraded({ hasTypes, takenAtMs }: MilitarySnapshot, nowMs: number): string | undefined {
  if (!hasTypes) return "it gives no aircraft types";
  return nowMs - takenAtMs > OLDEST_GRADED_MS ? "its positions are over 30 minutes old" : undefined;
}

export function postureOf(theater: Theater, snapshot: MilitarySnapshot, nowMs: number): TheaterPosture {
  const heard = snapshot.flights.filter(({ location }) => location && theaterAt(location) === theater);
  const airborne = heard.filter(({ onGround }) => !onGround);
  const roles = airborne.flatMap(({ aircraftType }) => COMBAT_ROLES.get(aircraftType) ?? []);
  // With no aircraft at all, the theater may simply have no receivers.
  const isGraded = heard.length > 0 && !whyUngraded(snapshot, nowMs);
  return create(TheaterPostureSchema, {
    theater: theater.id,
    postureLevel: isGraded ? levelOf(roles.length, theater) : "unknown",
    activeFlights: airborne.length,
    combatFlights: snapshot.hasTypes ? roles.length : undefined,
    elevatedFrom: theater.elevatedFrom,
    activeOperations: [...new Set(roles)].sort(),
    assessedAt: BigInt(snapshot.takenAtMs),
  });
}

function levelOf(combatFlights: number, { elevatedFrom }: Theater): string {
  return combatFlights >= 2 * elevatedFrom ? "critical" : combatFlights >= elevatedFrom ? "elevated" : "normal";
}
