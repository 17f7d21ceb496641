import { LRUCache } from "lru-cache";
import { noise } from "./sample.js";

interface Swing {
  at: number;
  from: number;
  to: number;
}

/** For each seed and length, the swing that was last asked for. A chart asks for the same one many times in a row. */
const lastSwings = new LRUCache<string, Map<number, Swing>>({ max: 500 });

/** Wanders smoothly between -1 and 1 as `step` advances, with swings that last from a few steps to a few hundred. */
export function drift(seed: string, step: number): number {
  const known = lastSwings.get(seed) ?? new Map<number, Swing>();
  if (known.size === 0) lastSwings.set(seed, known);
  const swing = (length: number): number => {
    const [at, part] = [Math.floor(step / length), (((step / length) % 1) + 1) % 1];
    let ends = known.get(length);
    if (ends?.at !== at) ends = { at, from: noise(seed, length, at), to: noise(seed, length, at + 1) };
    known.set(length, ends);
    return 2 * (ends.from * (1 - part) + ends.to * part) - 1;
  };
  return 0.55 * swing(120) + 0.27 * swing(25) + 0.12 * swing(5) + 0.06 * swing(1);
}
