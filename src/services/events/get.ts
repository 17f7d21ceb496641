import type { GetEventRequest } from "../../../gen/worldmon/events/v1/events_pb.js";
import { quoted } from "../../base/errors.js";
import { shapesOf } from "../../datasets/events/shapes.js";
import type { RequestContext } from "../../request/context.js";
import { type EventDeps, pastTime, prepare, toEvent } from "./question.js";

const MAX_REVISIONS = 1000;

export async function getEvent(deps: EventDeps, { id, asOf }: GetEventRequest, context: RequestContext) {
  const { events } = deps.history;
  const asOfMs = pastTime(asOf, "as_of", context);
  const known = (await events.latest([id])).get(id);
  await prepare(deps, context, known && [known.event.kind], asOfMs);
  const revisions = await events.revisionsOf(id, asOfMs);
  const stored = revisions.at(-1);
  if (!stored) {
    const when = asOfMs === undefined ? "is" : "was then";
    return { note: `No event with the id ${quoted(id)} ${when} on record. Ids come from list-events.` };
  }
  const [shape] = await shapesOf(events, [stored]);
  return {
    event: toEvent({ stored }, shape),
    revisions: revisions.slice(-MAX_REVISIONS).map(({ event }) => event),
    revisionsTruncated: revisions.length > MAX_REVISIONS,
  };
}
