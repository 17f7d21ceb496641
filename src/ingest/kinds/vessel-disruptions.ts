import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_LocationPrecision as LocationPrecision,
  Event_Severity as Severity,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import {
  type AisDisruption,
  AisDisruptionType,
  AisDisruptionSeverity as Grade,
} from "../../../gen/worldmon/maritime/v1/maritime_pb.js";
import { HOUR_MS, MINUTE_MS } from "../../base/time.js";
import { type Box, inBox } from "../../geo/box.js";
import type { VesselTraffic } from "../../models/ais/traffic.js";
import { aisstream, worldTraffic } from "../../providers/aisstream/index.js";
import { balticTraffic, digitraffic } from "../../providers/digitraffic/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Provider } from "../../upstream/provider.js";
import type { EventKind } from "../event-source.js";
import { type Condition, episodeSource } from "./episodes.js";
import { countriesAt } from "./fields.js";

/** Digitraffic alone reports on these waters, so that no disruption is recorded twice. */
const NORTHERN_BALTIC: Box = { south: 57, north: 66, west: 17, east: 31 };

export function vesselCondition(providerId: string, disruption: AisDisruption, atMs: number): Condition {
  const { id, type, name, severity, location } = disruption;
  return {
    id: `${providerId}-${id}`,
    title: `${type === AisDisruptionType.GAP_SPIKE ? "Vessels falling silent" : "Vessel congestion"} at ${name}`,
    severity:
      severity === Grade.HIGH ? Severity.SEVERE : severity === Grade.ELEVATED ? Severity.MODERATE : Severity.MINOR,
    confidence: Confidence.MEDIUM,
    startedAt: BigInt(Math.trunc(atMs)),
    location,
    locationPrecision: LocationPrecision.AREA,
    countries: countriesAt([location]),
    vesselDisruption: disruption,
  };
}

function conditionsOf(context: RequestContext, provider: Provider, traffic: VesselTraffic | undefined): Condition[] {
  if (!traffic) return [];
  // While there is nothing to compare with, an empty list is no sign of calm.
  if (traffic.note) context.report(provider, { partial: traffic.note });
  return traffic.disruptions
    .filter(({ location }) => inBox(NORTHERN_BALTIC, location) === (provider === digitraffic))
    .map((disruption) => vesselCondition(provider.id, disruption, traffic.atMs));
}

export const vesselDisruptions: EventKind = {
  kind: Kind.VESSEL_DISRUPTION,
  sources: [
    episodeSource({
      id: "aisstream-disruptions",
      provider: aisstream,
      everyMs: 5 * MINUTE_MS,
      note: "AISStream hears only vessels in range of a receiver on shore",
      conditions: async (context) => conditionsOf(context, aisstream, (await context.readStream(worldTraffic)).value),
    }),
    episodeSource({
      id: "digitraffic-disruptions",
      provider: digitraffic,
      everyMs: 10 * MINUTE_MS,
      extent: { boxes: [NORTHERN_BALTIC], note: "Digitraffic covers the northern Baltic only" },
      conditions: async (context) =>
        conditionsOf(context, digitraffic, (await context.need(balticTraffic, null)).traffic),
    }),
  ],
  patienceMs: 3 * HOUR_MS,
};
