import type { ProviderModule } from "../module.js";
import { gdacsCyclones, gdacsDisasters, gdacsEarthquakes } from "./lists.js";
import { gdacs } from "./provider.js";
import { gdacsShapes } from "./shapes.js";

export { gdacs, gdacsCyclones, gdacsDisasters, gdacsEarthquakes, gdacsShapes };

export default {
  provider: gdacs,
  feeds: [gdacsDisasters, gdacsCyclones, gdacsEarthquakes, gdacsShapes],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
