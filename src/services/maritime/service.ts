import { MaritimeServiceRoutes } from "../../../gen/worldmon/maritime/v1/maritime_routes.js";
import { pageWarnings } from "../../datasets/navigational-warnings.js";
import { readVesselTraffic, vesselProviders } from "../../datasets/vessels.js";
import { boxOf, inBox } from "../../geo/box.js";
import { zonesIn } from "../../models/ais/traffic.js";
import { ngaMsi } from "../../providers/nga-msi/index.js";
import { SERIES_FILES } from "../../providers/nga-msi/memorandum.js";
import { defineDomain } from "../../request/domain.js";
import { listVessels } from "./vessels.js";

export const maritime = defineDomain(MaritimeServiceRoutes, {
  providers: { getVesselSnapshot: vesselProviders, listNavigationalWarnings: [ngaMsi], listVessels: vesselProviders },
  identifiers: [
    {
      name: "warning-series",
      parameters: { listNavigationalWarnings: "area" },
      isComplete: true,
      values: () => Object.keys(SERIES_FILES).map((name) => ({ id: name, name })),
    },
  ],
  create: () => ({
    listVessels,

    async getVesselSnapshot(request, context) {
      const box = boxOf(request);
      const { traffic, provider } = await readVesselTraffic(context, box);
      const { zones, total } = zonesIn(traffic, box);
      if (traffic.note) context.note(provider, traffic.note);
      if (total > zones.length)
        context.note(
          provider,
          `These are the ${zones.length} busiest of ${total} zones; a smaller box shows the others`,
        );
      const disruptions = traffic.disruptions.filter(({ location }) => inBox(box, location));
      return { snapshot: { snapshotAt: BigInt(traffic.atMs), densityZones: zones, disruptions } };
    },

    async listNavigationalWarnings(request, context) {
      const { items, pagination } = await pageWarnings(context, { ...request, box: boxOf(request) });
      return { warnings: items, pagination };
    },
  }),
});
