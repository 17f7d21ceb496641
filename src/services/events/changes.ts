import type { ListChangesRequest } from "../../../gen/worldmon/events/v1/events_pb.js";
import { invalid } from "../../base/errors.js";
import { HOUR_MS } from "../../base/time.js";
import { type SelectedChange, scanChanges } from "../../datasets/events/changes.js";
import { revisionAt } from "../../datasets/events/latest.js";
import { shapesOf } from "../../datasets/events/shapes.js";
import type { RequestContext } from "../../request/context.js";
import type { Cursor } from "../../request/cursor.js";
import type { History, Period } from "../../store/history.js";
import { type EventDeps, pastTime, prepare, selectionOf, toEvent } from "./question.js";

/** The most revisions that one page tests against its filters. */
const MAX_TESTED = 5000;
/** How long a new reader has to pass the old part of the log, in which retention has left holes. */
const CATCH_UP_MS = HOUR_MS;
const START_AGAIN = "Read list-events again, and then list-changes without a cursor.";

interface LogPosition {
  sequence: number;
  /** The log's end when the reader began, and when that was. Unset once the reader has passed it. */
  backlog?: { end: number; foundAtMs: number } | undefined;
}

export async function listChanges(deps: EventDeps, request: ListChangesRequest, context: RequestContext) {
  const { history } = deps;
  const { size, cursor } = context.paging;
  const asOfMs = pastTime(request.asOf, "as_of", context);
  const sinceMs = cursor ? undefined : pastTime(request.since, "since", context);
  if (sinceMs !== undefined && request.fromNow) throw invalid("Give since or from_now, not both.");
  const selection = { ...(await selectionOf(request, context)), period: periodOf(request) };
  await prepare(deps, context, selection.kinds, asOfMs);

  const through = await history.events.lastSequence(asOfMs);
  const { sequence: after, backlog } = cursor
    ? await positionAt(history, cursor, through)
    : {
        sequence: request.fromNow ? through : await sequenceAt(history, sinceMs),
        backlog: { end: through, foundAtMs: context.nowMs },
      };
  const scan = await scanChanges(history.events, selection, { after, through, size, budget: MAX_TESTED });
  const isCatchingUp = backlog && context.nowMs - backlog.foundAtMs < CATCH_UP_MS;
  if (scan.lastRemoved > (isCatchingUp ? backlog.end : 0))
    throw invalid(`cursor is too old: WORLDMON_HISTORY_DAYS has removed changes that follow it. ${START_AGAIN}`);

  const revisions = scan.changes.map(({ stored }) => stored);
  const shapes = request.includeGeometry ? await shapesOf(history.events, revisions) : undefined;
  const changes = scan.changes.slice(0, shapes?.length);
  const sequence =
    changes.length < revisions.length ? (changes.at(-1) as SelectedChange).stored.sequence : scan.reached;
  return {
    changes: changes.map((change, index) => ({
      type: change.type,
      matches: change.matches,
      event: toEvent(change, shapes?.[index]),
    })),
    pagination: {
      cursor: context.paging.write(await cursorAt(history, { sequence, backlog })),
      hasMore: sequence < through,
    },
  };
}

function periodOf({ start, end }: ListChangesRequest): Period {
  return { startMs: Number(start ?? Number.NEGATIVE_INFINITY), endMs: Number(end ?? Number.POSITIVE_INFINITY) };
}

async function sequenceAt(history: History, sinceMs: number | undefined): Promise<number> {
  if (sinceMs === undefined) return 0;
  await history.seal(sinceMs);
  return history.events.lastSequence(sinceMs);
}

async function cursorAt(history: History, { sequence, backlog }: LogPosition): Promise<Cursor> {
  return {
    after: [sequence, await stampAt(history, sequence)],
    state: backlog && sequence < backlog.end ? `${backlog.end},${backlog.foundAtMs}` : undefined,
  };
}

async function positionAt(history: History, { after, state }: Cursor, through: number): Promise<LogPosition> {
  const sequence = Number(after[0]);
  const stamp = await stampAt(history, sequence);
  if ((stamp && stamp !== after[1]) || (sequence > through && sequence > (await history.events.lastSequence())))
    throw invalid(`cursor belongs to another history, as after a restore from a backup. ${START_AGAIN}`);
  const [end = 0, foundAtMs = 0] = String(state).split(",").map(Number);
  return { sequence, backlog: state === undefined ? undefined : { end, foundAtMs } };
}

/** After a restore the same sequence numbers are given out again, but at other times. */
async function stampAt(history: History, sequence: number): Promise<string> {
  return (await revisionAt(history, sequence))?.event.recordedAt.toString(36) ?? "";
}
