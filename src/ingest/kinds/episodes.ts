import {
  type Event,
  Event_Status as Status,
  Event_TimePrecision as TimePrecision,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { compactTime, HOUR_MS } from "../../base/time.js";
import type { RequestContext } from "../../request/context.js";
import type { EventSource, Observation } from "../event-source.js";

/** A state that holds now. Its id names the thing and the state, and is the same each time that the state comes back. */
export type Condition = Observation & { startedAt: bigint };

export interface ConditionSource extends Omit<EventSource, "lookBackMs" | "archive" | "whenAbsent" | "read"> {
  conditions(context: RequestContext): Promise<readonly Condition[]>;
}

/** After so long without a reply, a condition that holds is taken for a new episode. */
const LONGEST_GAP_MS = 6 * HOUR_MS;

const conditionIdOf = ({ id }: Event): string => id.slice(0, id.lastIndexOf("-"));

/**
 * Makes an event of each unbroken run of a condition. It is revised only when its title or severity changes, since
 * counts, minutes and scores change with every reply. `watchedUntilMs` is the time of the last whole reply.
 */
export function episodesOf(
  conditions: readonly Condition[],
  recorded: readonly Event[],
  watchedUntilMs: number,
): Observation[] {
  const active = new Map(
    recorded.filter(({ status }) => status === Status.ACTIVE).map((event) => [conditionIdOf(event), event]),
  );
  return conditions.flatMap((condition): Observation[] => {
    const { startedAt, title, severity = 0 } = condition;
    const id = `${condition.id}-${compactTime(Number(startedAt))}`;
    const episode = { ...condition, id, status: Status.ACTIVE, timePrecision: TimePrecision.REPORTED };
    const before = active.get(condition.id);
    if (!before) return [episode];
    const lastSeenMs = Math.max(watchedUntilMs, Number(before.recordedAt), Number(before.startedAt));
    if (Number(startedAt) - lastSeenMs > LONGEST_GAP_MS)
      return [{ ...before, status: Status.ENDED, endedAt: BigInt(lastSeenMs) }, episode];
    const isUnchanged = title === before.title && severity === before.severity;
    return [isUnchanged ? before : { ...episode, id: before.id, startedAt: before.startedAt }];
  });
}

/** A source for a provider that only says what holds now. */
export function episodeSource({ conditions, ...source }: ConditionSource): EventSource {
  return {
    ...source,
    lookBackMs: 0,
    whenAbsent: "ended",
    async read({ context, period, recorded }) {
      const holding = await conditions(context);
      const events = await recorded({ ...period, endMs: period.endMs + HOUR_MS });
      const startMs = Math.min(period.endMs, ...events.map(({ recordedAt }) => Number(recordedAt)));
      const covered = await context.parts.store.history?.events.coveredPeriods([source.id], { ...period, startMs });
      const coveredUntilMs = Math.max(0, ...(covered ?? []).map(({ endMs }) => endMs));
      return episodesOf(holding, events, coveredUntilMs >= period.startMs ? period.endMs : coveredUntilMs);
    },
  };
}
