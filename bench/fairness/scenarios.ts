import { bodyScenarios } from "./bodies.js";
import type { Scenario } from "./scenario.js";
import { streamScenarios } from "./streams.js";

export const scenarios: readonly Scenario[] = [...bodyScenarios, ...streamScenarios];
