import { create } from "@bufbuild/protobuf";
import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Severity as Severity,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import {
  type CableHealthRecord,
  CableHealthRecordSchema,
  CableHealthRecord_Status as Health,
} from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { assessCables } from "../../datasets/cables/health.js";
import type { Point } from "../../geo/geometry.js";
import { ngaMsi } from "../../providers/nga-msi/index.js";
import type { EventKind } from "../event-source.js";
import { type Condition, episodeSource } from "./episodes.js";
import { countriesAt } from "./fields.js";

/** `location` is the position that the strongest warning gives. */
export function cableCondition(cableId: string, cable: CableHealthRecord, location: Point | undefined): Condition {
  const isFault = cable.status === Health.FAULT;
  return {
    id: `${ngaMsi.id}-cable-${cableId}`,
    title: `${isFault ? "Fault on" : "Possible repair of"} the submarine cable ${cable.name}`,
    severity: isFault ? Severity.MODERATE : Severity.MINOR,
    confidence: isFault ? Confidence.HIGH : cable.confidence >= 0.5 ? Confidence.MEDIUM : Confidence.LOW,
    startedAt: cable.lastUpdated,
    location,
    locationPrecision: location && LocationPrecision.AREA,
    countries: countriesAt([location]),
    cable,
  };
}

export const cableFaults: EventKind = {
  kind: Kind.CABLE_FAULT,
  sources: [
    episodeSource({
      id: "nga-msi-cables",
      provider: ngaMsi,
      everyMs: HOUR_MS,
      note: "Inferred from navigational warnings, which miss most cable faults",
      conditions: async (context) =>
        (await assessCables(context))
          .filter(({ health }) => health.status !== Health.OK)
          .map(({ id, health, location }) => cableCondition(id, create(CableHealthRecordSchema, health), location)),
    }),
  ],
  patienceMs: 6 * HOUR_MS,
};
