/** Gives a value that differs whenever the input does. It is called every second, so it must be cheap. */
export type Version = () => unknown;

/** What an answer was computed from, so that a watch can tell when to compute it again. */
export class Inputs {
  readonly #seen: { version: Version; value: Promise<unknown> }[] = [];

  get isEmpty(): boolean {
    return this.#seen.length === 0;
  }

  add(version: Version): void {
    this.#seen.push({ version, value: valueOrFailure(version) });
  }

  async haveChanged(): Promise<boolean> {
    for (const { version, value } of this.#seen) if ((await valueOrFailure(version)) !== (await value)) return true;
    return false;
  }
}

const FAILED = Symbol("failed");

async function valueOrFailure(version: Version): Promise<unknown> {
  try {
    return await version();
  } catch {
    return FAILED;
  }
}
