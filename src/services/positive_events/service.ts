import { create } from "@bufbuild/protobuf";
import {
  PositiveGeoEvent_Confidence as Confidence,
  PositiveGeoEventSchema,
} from "../../../gen/worldmon/positive_events/v1/positive_events_pb.js";
import { PositiveEventsServiceRoutes } from "../../../gen/worldmon/positive_events/v1/positive_events_routes.js";
import { needArchive } from "../../datasets/gdelt-archive.js";
import { pageHappenings } from "../../datasets/gdelt-pages.js";
import { boxOf } from "../../geo/box.js";
import { actorsOf, oncePerHappening, titleOf, urlsOf } from "../../models/gdelt/happenings.js";
import { isLikely, LIST, type Report } from "../../models/gdelt/reports.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { defineDomain } from "../../request/domain.js";

const toEvent = oncePerHappening((happening) => {
  const { id, report, atMs } = happening;
  return create(PositiveGeoEventSchema, {
    id,
    title: titleOf(report),
    category: report.category,
    location: { latitude: report.latitude, longitude: report.longitude },
    locationName: report.placeName,
    country: report.country,
    occurredAt: BigInt(atMs),
    tone: report.tone,
    actors: actorsOf(happening),
    sourceUrl: report.url,
    sourceUrls: urlsOf(happening),
    confidence: isLikely(report) ? Confidence.MEDIUM : Confidence.LOW,
  });
});

export const positiveEvents = defineDomain(PositiveEventsServiceRoutes, {
  providers: { listPositiveGeoEvents: [gdelt] },
  create: (deps) => ({
    async listPositiveGeoEvents(request, context) {
      const { start, end, country, countries, category } = request;
      const keep = (report: Report): boolean => !category || report.category === category;
      const likelyOnly = request.minConfidence !== Confidence.LOW;
      const query = { list: LIST.positive, likelyOnly, start, end, country, countries, box: boxOf(request), keep };
      const { items, pagination } = await pageHappenings(context, await needArchive(context, deps), query, toEvent);
      return { events: items, pagination };
    },
  }),
});
