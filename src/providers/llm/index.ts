import type { ProviderModule } from "../module.js";
import { cloudModel, localModel, premiumModel } from "./chat.js";
import { llm } from "./servers.js";

export { cloudModel, localModel, premiumModel } from "./chat.js";
export { llm } from "./servers.js";

export default {
  provider: llm,
  feeds: [cloudModel, localModel, premiumModel],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
