// The caller who misbehaves, in a process of its own. It is told the scenario, and answers with what it got.
import { setMaxListeners } from "node:events";
import type { Rival } from "./scenario.js";
import { scenarios } from "./scenarios.js";

export interface RivalOrders extends Omit<Rival, "signal"> {
  name: string;
  lastsMs: number;
}

// Hundreds of requests listen to one signal.
setMaxListeners(0);

process.on("message", async ({ name, lastsMs, ...rival }: RivalOrders) => {
  const scenario = scenarios.find((known) => known.name === name);
  process.send?.((await scenario?.run({ ...rival, signal: AbortSignal.timeout(lastsMs) })) ?? "no such scenario");
});
console.log("ready");
