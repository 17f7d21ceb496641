import type { ProviderModule } from "../module.js";
import { travelAdvisories } from "./provider.js";
import { ukAdvisories } from "./uk.js";
import { usAdvisories } from "./us.js";

export default {
  provider: travelAdvisories,
  feeds: [usAdvisories, ukAdvisories],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
