import { HazardServiceRoutes } from "../../../gen/worldmon/hazard/v1/hazard_routes.js";
import { gdacs } from "../../providers/gdacs/index.js";
import { nasaEonet } from "../../providers/nasa-eonet/index.js";
import { noaaNhc } from "../../providers/noaa-nhc/index.js";
import { noaaTsunami } from "../../providers/noaa-tsunami/index.js";
import { nwsAlerts } from "../../providers/nws-alerts/index.js";
import { whoOutbreaks } from "../../providers/who-outbreaks/index.js";
import { defineDomain } from "../../request/domain.js";
import { listCyclones } from "./cyclones.js";
import { listDisasters } from "./disasters.js";
import { listDiseaseOutbreaks } from "./outbreaks.js";
import { listWeatherAlerts } from "./weather-alerts.js";

export const hazard = defineDomain(HazardServiceRoutes, {
  providers: {
    listWeatherAlerts: [nwsAlerts, noaaTsunami],
    listDiseaseOutbreaks: [whoOutbreaks],
    listDisasters: [gdacs, nasaEonet],
    listCyclones: [noaaNhc, gdacs],
  },
  create: () => ({ listWeatherAlerts, listDiseaseOutbreaks, listDisasters, listCyclones }),
});
