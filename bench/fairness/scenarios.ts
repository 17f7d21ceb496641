import { bodyScenarios } from "./bodies.js";
import { budgetScenarios } from "./budgets.js";
import type { Scenario } from "./scenario.js";
import { streamScenarios } from "./streams.js";

export const scenarios: readonly Scenario[] = [...bodyScenarios, ...streamScenarios, ...budgetScenarios];
