import { HazardServiceRoutes } from "../../../gen/worldmon/hazard/v1/hazard_routes.js";
import { defineDomain } from "../../request/domain.js";

export const hazard = defineDomain(HazardServiceRoutes, {
  providers: {},
  create: () => ({}),
});
