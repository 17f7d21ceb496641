// What the kinds that GDACS reports have in common.
import { Event_Severity as Severity } from "../../../gen/worldmon/events/v1/event_pb.js";
import { Disaster_AlertLevel as AlertLevel } from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { MINUTE_MS } from "../../base/time.js";
import { readShapes } from "../../datasets/gdacs-shapes.js";
import type { Listed } from "../../providers/gdacs/search.js";
import type { Shapes } from "../../providers/gdacs/shapes.js";
import type { SourceRead } from "../event-source.js";
import { idsOf } from "../revisions.js";

export const GDACS_EVERY_MS = 15 * MINUTE_MS;

export const SEVERITY_BY_LEVEL: Record<AlertLevel, Severity> = {
  [AlertLevel.ALERT_LEVEL_UNSPECIFIED]: Severity.SEVERITY_UNSPECIFIED,
  [AlertLevel.GREEN]: Severity.MINOR,
  [AlertLevel.ORANGE]: Severity.SEVERE,
  [AlertLevel.RED]: Severity.EXTREME,
};

/** An event whose new shapes cannot be had keeps those that were recorded, so that it is still found by place. */
export async function readOrKeepShapes<Item extends { id: string; startedAt?: bigint | undefined }>(
  { context, period, recorded }: SourceRead,
  listed: readonly Listed<Item>[],
): Promise<({ record: Item } & Pick<Shapes, "geometry" | "track">)[]> {
  const events = await readShapes(context, listed);
  const starts = events
    .filter(({ shapes }) => !shapes?.geometry)
    .map(({ record }) => Number(record.startedAt ?? period.startMs));
  const earlier = starts.length > 0 ? await recorded({ startMs: Math.min(...starts), endMs: period.endMs }) : [];
  return events.map(({ record, shapes }) => {
    if (shapes?.geometry) return { record, geometry: shapes.geometry, track: shapes.track };
    const kept = earlier.find((event) => idsOf(event).includes(record.id));
    return { record, geometry: kept?.geometry ?? "", track: kept?.cyclone?.track ?? [] };
  });
}
