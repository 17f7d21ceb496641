import type { ProviderModule } from "../module.js";
import { wtoNotices } from "./eping.js";
import { wto } from "./provider.js";
import { wtoRestrictions } from "./restrictions.js";
import { wtoBoundRate, wtoSeries } from "./timeseries.js";

export { barrierPosition, wtoNotices } from "./eping.js";
export { wto } from "./provider.js";
export { restrictionPosition, wtoRestrictions } from "./restrictions.js";
export { wtoBoundRate, wtoSeries } from "./timeseries.js";

export default {
  provider: wto,
  feeds: [wtoBoundRate, wtoNotices, wtoRestrictions, wtoSeries],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
