import { defineProvider } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

/** Its places are bundled with the server (see geo/geodata.ts), and nothing is fetched. */
export const geonames = defineProvider({
  id: "geonames",
  name: "GeoNames",
  url: "https://www.geonames.org",
  attribution: "GeoNames (CC BY 4.0), with land from Natural Earth",
  licence: "CC BY 4.0",
  commercialUse: "allowed",
});

export default { provider: geonames, feeds: [] } satisfies ProviderModule;
