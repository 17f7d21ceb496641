import type { ProviderModule } from "../module.js";
import { gdeltEvents } from "./events.js";
import { gdelt } from "./provider.js";
import { gdeltSearch } from "./search.js";

export { gdeltEvents } from "./events.js";
export { gdelt } from "./provider.js";
export { gdeltSearch } from "./search.js";

export default {
  provider: gdelt,
  feeds: [gdeltEvents, gdeltSearch],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
