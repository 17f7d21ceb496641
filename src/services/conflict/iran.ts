import { create } from "@bufbuild/protobuf";
import {
  type IranEvent,
  IranEventSchema,
  type ListIranEventsRequest,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { needArchive } from "../../datasets/gdelt-archive.js";
import { pageHappenings } from "../../datasets/gdelt-pages.js";
import { boxOf, inBox } from "../../geo/box.js";
import { oncePerHappening, titleOf } from "../../models/gdelt/happenings.js";
import { LIST } from "../../models/gdelt/reports.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { categorySeverity, liveuamap, liveuamapIran } from "../../providers/liveuamap/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";

const MAX_EVENTS = 100;

const toEvent = oncePerHappening(({ report, atMs }) =>
  create(IranEventSchema, {
    id: report.id,
    title: titleOf(report),
    category: report.category,
    sourceUrl: report.url,
    latitude: report.latitude,
    longitude: report.longitude,
    locationName: report.placeName,
    timestamp: BigInt(atMs),
    severity: categorySeverity(report.category),
  }),
);

export function iranEvents(
  request: ListIranEventsRequest,
  context: RequestContext,
  deps: Deps,
): Promise<{ events: IranEvent[]; scrapedAt: bigint }> {
  const box = boxOf(request);
  return context.firstOf([
    {
      provider: liveuamap,
      async answer(attempt) {
        const { value, fetchedAtMs } = await attempt.read(liveuamapIran, null);
        if (!value || fetchedAtMs === undefined) throw attempt.toUnavailableError();
        if (value.length >= MAX_EVENTS) attempt.note(liveuamap, `Only its latest ${MAX_EVENTS} events are read`);
        return {
          events: value.filter((event) => inBox(box, event)).slice(0, MAX_EVENTS),
          scrapedAt: BigInt(fetchedAtMs),
        };
      },
    },
    {
      provider: gdelt,
      async answer(attempt) {
        const archive = await needArchive(attempt, deps);
        const { items, pagination } = await pageHappenings(
          attempt,
          archive,
          { list: LIST.iran, box, size: MAX_EVENTS },
          toEvent,
        );
        if (pagination.hasMore)
          attempt.note(
            gdelt,
            `These are the latest ${MAX_EVENTS} events; list-armed-events pages through the violent ones`,
          );
        attempt.note(
          gdelt,
          "A stand-in for Liveuamap: titles are put together from event codes and articles' addresses",
        );
        return { events: items, scrapedAt: BigInt(archive.fetchedAtMs) };
      },
    },
  ]);
}
