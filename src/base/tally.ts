/** Counts by one or two labels, for metrics. The labels must come from a fixed set, never from a caller. */
export class Tally {
  readonly #counts = new Map<string, Map<string | number, number>>();

  add(first: string, second: string | number = "", amount = 1): void {
    let inner = this.#counts.get(first);
    if (!inner) {
      inner = new Map();
      this.#counts.set(first, inner);
    }
    inner.set(second, (inner.get(second) ?? 0) + amount);
  }

  entries(): [first: string, second: string | number, count: number][] {
    return [...this.#counts].flatMap(([first, inner]) =>
      [...inner].map(([second, count]): [string, string | number, number] => [first, second, count]),
    );
  }
}
