// What the kinds that GDACS reports have in common.
import { Event_Severity as Severity } from "../../../gen/worldmon/events/v1/event_pb.js";
import { Disaster_AlertLevel as AlertLevel } from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { MINUTE_MS } from "../../base/time.js";

export const GDACS_EVERY_MS = 15 * MINUTE_MS;

export const SEVERITY_BY_LEVEL: Record<AlertLevel, Severity> = {
  [AlertLevel.ALERT_LEVEL_UNSPECIFIED]: Severity.SEVERITY_UNSPECIFIED,
  [AlertLevel.GREEN]: Severity.MINOR,
  [AlertLevel.ORANGE]: Severity.SEVERE,
  [AlertLevel.RED]: Severity.EXTREME,
};
