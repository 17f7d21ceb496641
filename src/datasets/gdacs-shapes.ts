import { gdacs, gdacsShapes } from "../providers/gdacs/index.js";
import type { Listed } from "../providers/gdacs/search.js";
import type { Shapes } from "../providers/gdacs/shapes.js";
import type { RequestContext } from "../request/context.js";

/**
 * Each event's record and shapes. A volcano has none to read. An episode's shapes do not change, so the age of a copy
 * says nothing of the source, and only their absence is reported.
 */
export async function readShapes<Item>(
  context: RequestContext,
  listed: readonly Listed<Item>[],
): Promise<{ record: Item; shapes: Shapes | undefined }[]> {
  const faults: string[] = [];
  const events = await Promise.all(
    listed.map(async ({ record, episode }) => {
      if (episode.type === "VO") return { record, shapes: undefined };
      const { snapshot, failure } = await context.readUnreported(gdacsShapes, episode);
      if (!snapshot || snapshot.dropped) faults.push(failure?.message ?? "a part was unreadable");
      else if (!snapshot.value.geometry)
        context.note(gdacs, "An event for which it has no shape is placed by its centre");
      return { record, shapes: snapshot?.value };
    }),
  );
  if (faults.length > 0)
    context.report(gdacs, {
      partial: `The shapes of ${faults.length} of ${listed.length} events are missing or incomplete, so a search by place can miss them: ${faults.sort()[0]}`,
    });
  return events;
}
