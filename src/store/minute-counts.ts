import type { Clock } from "../base/clock.js";
import { SECOND_MS } from "../base/time.js";
import type { Usage } from "./store.js";

export const WINDOW_SECONDS = 60;
const NAMES_PER_GENERATION = 50_000;

interface Window {
  total: number;
  /** A second, then its count, oldest first. */
  slots: number[];
}

/** Sliding windows of one minute, in this process's memory. Past the bound, the longest idle names are forgotten. */
export class MinuteCounts {
  #recent = new Map<string, Window>();
  #older = new Map<string, Window>();
  #rotatedAtSecond = 0;

  constructor(private readonly clock: Clock) {}

  get size(): number {
    return this.#recent.size + this.#older.size;
  }

  count(name: string, limit: number): Usage {
    const second = Math.floor(this.clock.now() / SECOND_MS);
    const window = this.#recent.get(name) ?? this.#adopt(name, second);
    const { slots } = window;
    // The distance counts either way, so that a clock set back locks nobody out.
    while (slots.length > 0 && Math.abs(second - (slots[0] as number)) >= WINDOW_SECONDS) {
      window.total -= slots.splice(0, 2)[1] as number;
    }
    const allowed = window.total < limit;
    if (allowed) {
      window.total++;
      const last = slots.length - 1;
      if (last > 0 && slots[last - 1] === second) slots[last] = (slots[last] as number) + 1;
      else slots.push(second, 1);
    }
    const resetSeconds = (slots[0] ?? second) + WINDOW_SECONDS - second;
    return { allowed, remaining: Math.max(0, limit - window.total), resetSeconds };
  }

  #adopt(name: string, second: number): Window {
    const window = this.#older.get(name) ?? { total: 0, slots: [] };
    if (this.#recent.size >= NAMES_PER_GENERATION || second - this.#rotatedAtSecond > WINDOW_SECONDS) {
      this.#older = this.#recent;
      this.#recent = new Map();
      this.#rotatedAtSecond = second;
    }
    this.#recent.set(name, window);
    return window;
  }
}
