import { WildfireServiceRoutes } from "../../../gen/worldmon/wildfire/v1/wildfire_routes.js";
import { pageFires } from "../../datasets/fires/index.js";
import { firmsKey, nasaFirms } from "../../providers/nasa-firms/index.js";
import { defineDomain } from "../../request/domain.js";

export const wildfire = defineDomain(WildfireServiceRoutes, {
  providers: { listFireDetections: [nasaFirms] },
  create: ({ settings }) => ({
    async listFireDetections(request, context) {
      const { items, pagination } = await pageFires(context, request, settings.get(firmsKey) !== undefined);
      return { fireDetections: items, pagination };
    },
  }),
});
