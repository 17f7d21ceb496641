import { SeismologyServiceRoutes } from "../../../gen/worldmon/seismology/v1/seismology_routes.js";
import { pageEarthquakes } from "../../datasets/earthquakes.js";
import { boxOf } from "../../geo/box.js";
import { emsc } from "../../providers/emsc/index.js";
import { usgs } from "../../providers/usgs/index.js";
import { defineDomain } from "../../request/domain.js";

export const seismology = defineDomain(SeismologyServiceRoutes, {
  providers: { listEarthquakes: [usgs, emsc] },
  create: () => ({
    async listEarthquakes(request, context) {
      const { start, end, minMagnitude } = request;
      const query = { startMs: Number(start), endMs: Number(end), minMagnitude, box: boxOf(request) };
      const { items, pagination } = await pageEarthquakes(context, query);
      return { earthquakes: items, pagination };
    },
  }),
});
