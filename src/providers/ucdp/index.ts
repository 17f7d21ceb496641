import type { ProviderModule } from "../module.js";
import { ucdp, ucdpFinal, ucdpMonthly } from "./releases.js";

export { ucdp, ucdpFinal, ucdpMonthly } from "./releases.js";

export default {
  provider: ucdp,
  feeds: [ucdpFinal, ucdpMonthly],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
