import { THEATERS } from "../../reference/theaters.js";
import type { Identifiers } from "../../request/domain.js";

export const identifiers = [
  {
    name: "theaters",
    parameters: { getTheaterPosture: "theater" },
    isComplete: true,
    values: () => THEATERS,
  },
] as const satisfies readonly Identifiers[];
