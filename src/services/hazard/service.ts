import { HazardServiceRoutes } from "../../../gen/worldmon/hazard/v1/hazard_routes.js";
import { gdacs } from "../../providers/gdacs/index.js";
import { nasaEonet } from "../../providers/nasa-eonet/index.js";
import { noaaNhc } from "../../providers/noaa-nhc/index.js";
import { defineDomain } from "../../request/domain.js";
import { listCyclones } from "./cyclones.js";
import { listDisasters } from "./disasters.js";

export const hazard = defineDomain(HazardServiceRoutes, {
  providers: {
    listDisasters: [gdacs, nasaEonet],
    listCyclones: [noaaNhc, gdacs],
  },
  create: () => ({
    listDisasters,
    listCyclones,
  }),
});
