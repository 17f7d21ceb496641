import { create } from "@bufbuild/protobuf";
import { PositiveGeoEventSchema } from "../../../gen/worldmon/positive_events/v1/positive_events_pb.js";
import { PositiveEventsServiceRoutes } from "../../../gen/worldmon/positive_events/v1/positive_events_routes.js";
import { needArchive, oncePerReport, pageReports } from "../../datasets/gdelt-archive.js";
import { boxOf } from "../../geo/box.js";
import { LIST, type Report, titleOf } from "../../models/gdelt/reports.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { defineDomain } from "../../request/domain.js";

const toEvent = oncePerReport((report, atMs) =>
  create(PositiveGeoEventSchema, {
    id: report.id,
    title: titleOf(report),
    category: report.category,
    location: { latitude: report.latitude, longitude: report.longitude },
    locationName: report.placeName,
    country: report.country,
    occurredAt: BigInt(atMs),
    tone: report.tone,
    actors: report.actors,
    sourceUrl: report.url,
  }),
);

export const positiveEvents = defineDomain(PositiveEventsServiceRoutes, {
  providers: { listPositiveGeoEvents: [gdelt] },
  create: (deps) => ({
    async listPositiveGeoEvents(request, context) {
      const { start, end, country, category } = request;
      const keep = (report: Report): boolean => !category || report.category === category;
      const query = { list: LIST.positive, start, end, country, box: boxOf(request), keep };
      const { items, pagination } = await pageReports(context, await needArchive(context, deps), query, toEvent);
      return { events: items, pagination };
    },
  }),
});
