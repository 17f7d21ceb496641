import { isWithinShare } from "../../store/shares.js";

/**
 * A capacity that callers hold parts of, such as open watches or bytes of bodies. Each may hold nine tenths of what the
 * others leave, so a lone caller can use nearly all, and the next still finds room.
 */
export class Slots<Holder = string> {
  readonly #held = new Map<Holder, number>();
  #used = 0;

  constructor(readonly capacity: number) {}

  /** Gives the function that frees them, which may be called more than once. Undefined when there is no room. */
  take(holder: Holder, amount = 1): (() => void) | undefined {
    const held = this.#held.get(holder) ?? 0;
    // The rule is put to the last of the units.
    const before = amount - 1;
    if (!isWithinShare({ limit: this.capacity, used: this.#used + before, held: held + before })) return undefined;
    this.#add(holder, amount);
    let isFreed = false;
    return () => {
      if (!isFreed) this.#add(holder, -amount);
      isFreed = true;
    };
  }

  #add(holder: Holder, amount: number): void {
    const held = (this.#held.get(holder) ?? 0) + amount;
    if (held > 0) this.#held.set(holder, held);
    else this.#held.delete(holder);
    this.#used += amount;
  }
}
