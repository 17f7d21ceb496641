import { WildfireServiceRoutes } from "../../../gen/worldmon/wildfire/v1/wildfire_routes.js";
import { pageFires } from "../../datasets/fires/index.js";
import { boxOf } from "../../geo/box.js";
import { firmsKey, nasaFirms } from "../../providers/nasa-firms/index.js";
import { defineDomain } from "../../request/domain.js";

export const wildfire = defineDomain(WildfireServiceRoutes, {
  providers: { listFireDetections: [nasaFirms] },
  create: ({ settings }) => ({
    async listFireDetections(request, context) {
      const query = { ...request, box: boxOf(request) };
      const { items, pagination } = await pageFires(context, query, settings.get(firmsKey) !== undefined);
      return { fireDetections: items, pagination };
    },
  }),
});
