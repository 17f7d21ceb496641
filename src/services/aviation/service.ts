import { AviationServiceRoutes } from "../../../gen/worldmon/aviation/v1/aviation_routes.js";
import { readAirportAlerts } from "../../datasets/airport-alerts.js";
import { boxOf } from "../../geo/box.js";
import { adsbLol } from "../../providers/adsb-lol/index.js";
import { aviationweather } from "../../providers/aviationweather/index.js";
import { faa } from "../../providers/faa/index.js";
import { opensky } from "../../providers/opensky/index.js";
import { defineDomain } from "../../request/domain.js";
import { listFlights } from "./traffic.js";

export const aviation = defineDomain(AviationServiceRoutes, {
  providers: { listAirportDelays: [faa, aviationweather], listFlights: [opensky, adsbLol] },
  create: () => ({
    listAirportDelays: async (request, context) => ({
      alerts: await readAirportAlerts(context, { ...request, box: boxOf(request) }),
    }),
    listFlights,
  }),
});
