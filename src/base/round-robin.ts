/** A queue for each owner, which give their items in turn. */
export class RoundRobin<Item> {
  /** In the order of their turns. */
  readonly #queues = new Map<string, Item[]>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  sizeOf(owner: string): number {
    return this.#queues.get(owner)?.length ?? 0;
  }

  push(owner: string, item: Item): void {
    const queue = this.#queues.get(owner) ?? [];
    queue.push(item);
    this.#queues.set(owner, queue);
    this.#size++;
  }

  /** The oldest item of the first owner who is ready, who then goes to the back. */
  shift(isReady: (owner: string) => boolean = () => true): Item | undefined {
    for (const [owner, queue] of this.#queues) {
      if (!isReady(owner)) continue;
      this.#queues.delete(owner);
      if (queue.length > 1) this.#queues.set(owner, queue);
      this.#size--;
      return queue.shift();
    }
    return undefined;
  }
}
