import { ConflictServiceRoutes } from "../../../gen/worldmon/conflict/v1/conflict_routes.js";
import { ARMED, pageConflictEvents, UNREST } from "../../datasets/conflict-events.js";
import { boxOf } from "../../geo/box.js";
import { acled } from "../../providers/acled/index.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { hdxHapi } from "../../providers/hdx-hapi/index.js";
import { liveuamap } from "../../providers/liveuamap/index.js";
import { ucdp } from "../../providers/ucdp/releases.js";
import { defineDomain } from "../../request/domain.js";
import { pageGeorefEvents } from "./georef.js";
import { humanitarianSummary } from "./humanitarian.js";
import { iranEvents } from "./iran.js";

export const conflict = defineDomain(ConflictServiceRoutes, {
  providers: {
    listArmedEvents: [acled, gdelt],
    listUnrestEvents: [acled, gdelt],
    listGeorefEvents: [ucdp],
    getHumanitarianSummary: [hdxHapi],
    listIranEvents: [liveuamap, gdelt],
  },
  create: (deps) => ({
    async listArmedEvents(request, context) {
      const { items, pagination } = await pageConflictEvents(ARMED, context, { ...request, box: boxOf(request) }, deps);
      return { events: items, pagination };
    },
    async listUnrestEvents(request, context) {
      const { items, pagination } = await pageConflictEvents(
        UNREST,
        context,
        { ...request, box: boxOf(request) },
        deps,
      );
      return { events: items, pagination };
    },
    async listGeorefEvents(request, context) {
      const { items, pagination } = await pageGeorefEvents(request, context, deps);
      return { events: items, pagination };
    },
    getHumanitarianSummary: async ({ countryCode }, context) => ({
      summary: await humanitarianSummary(countryCode, context),
    }),
    listIranEvents: (request, context) => iranEvents(request, context, deps),
  }),
});
