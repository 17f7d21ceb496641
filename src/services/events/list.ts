import { type Event, EventSchema } from "../../../gen/worldmon/events/v1/event_pb.js";
import type { ListEventsRequest } from "../../../gen/worldmon/events/v1/events_pb.js";
import { readLatest } from "../../datasets/events/latest.js";
import { positionOf, type ScanResult, scanEvents } from "../../datasets/events/scan.js";
import type { Match } from "../../datasets/events/selection.js";
import { shapesOf } from "../../datasets/events/shapes.js";
import { toCoverage } from "../../ingest/kind-coverage.js";
import type { RequestContext } from "../../request/context.js";
import { pageOf } from "../../request/pages.js";
import type { Period } from "../../store/history.js";
import { coverageFor, type EventDeps, pastTime, periodOf, prepare, selectionOf, toEvent } from "./question.js";

/** The most stored events that one page tests against its area. */
const MAX_TESTED = 5000;
const COMPACT_PAGE_FACTOR = 10;
const TYPED_RECORDS = EventSchema.fields.filter(
  ({ fieldKind, name }) => fieldKind === "message" && name !== "location",
);
const NO_RECORDS: Partial<Event> = Object.fromEntries(TYPED_RECORDS.map(({ localName }) => [localName, undefined]));

/** What a cursor carries, so that every page of a walk answers the first page's question. */
interface Walk extends Period {
  askedAtMs: number;
  eventsAsOfMs: number;
}

export async function listEvents(deps: EventDeps, request: ListEventsRequest, context: RequestContext) {
  const { history } = deps;
  const { cursor } = context.paging;
  const size = context.paging.size * (request.compact ? COMPACT_PAGE_FACTOR : 1);
  const asOfMs = pastTime(request.asOf, "as_of", context);
  const walk = cursor && readWalk(String(cursor.state));
  const askedAtMs = walk?.askedAtMs ?? asOfMs ?? context.nowMs;
  const period = walk ?? periodOf(request, askedAtMs);
  const selection = await selectionOf(request, context);
  await prepare(deps, context, selection.kinds, asOfMs);

  // Coverage is read first, so that it never vouches for events that were recorded after they were read.
  const pinnedMs = walk?.eventsAsOfMs ?? asOfMs;
  const coverageAsOfMs = walk ? Math.max(askedAtMs, walk.eventsAsOfMs) : asOfMs;
  const coverage = await coverageFor(deps, context, selection, period, coverageAsOfMs);
  const read = (at: number | undefined): Promise<ScanResult> =>
    scanEvents(
      history.events,
      { ...selection, period, asOfMs: at },
      { after: cursor?.after, size, budget: MAX_TESTED },
    );
  const { result, asOfMs: eventsAsOfMs } =
    pinnedMs === undefined
      ? await readLatest(history, context.nowMs, read)
      : { result: await read(pinnedMs), asOfMs: pinnedMs };

  const revisions = result.matches.map(({ stored }) => stored);
  const shapes = request.includeGeometry ? await shapesOf(history.events, revisions) : undefined;
  const matches = result.matches.slice(0, shapes?.length);
  const after = matches.length < revisions.length ? positionOf((matches.at(-1) as Match).stored) : result.next;
  const { items, pagination } = pageOf(
    context,
    matches.map((match, index) => toEvent(request.compact ? withoutRecords(match) : match, shapes?.[index])),
    after && { after, state: [period.startMs, period.endMs, askedAtMs, eventsAsOfMs].join() },
  );
  return { events: items, pagination, coverage: coverage.map(toCoverage) };
}

function withoutRecords({ stored, ...match }: Match): Match {
  return { ...match, stored: { ...stored, event: { ...stored.event, ...NO_RECORDS } } };
}

function readWalk(state: string): Walk {
  const [startMs, endMs, askedAtMs, eventsAsOfMs] = state.split(",").map(Number) as [number, number, number, number];
  return { startMs, endMs, askedAtMs, eventsAsOfMs };
}
