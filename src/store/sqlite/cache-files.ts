import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** Large cache values. SQLite would write them on the event loop, and files are written off it. */
export class CacheFiles {
  /** Written, but not yet in the index. */
  readonly #pending = new Set<string>();

  constructor(private readonly directory: string) {}

  /** `index` gets the new file's name once all of it is on disk. */
  async write(bytes: Uint8Array, index: (name: string) => void): Promise<void> {
    const name = randomUUID();
    this.#pending.add(name);
    try {
      await mkdir(this.directory, { recursive: true, mode: 0o700 });
      await writeFile(join(this.directory, name), bytes, { flush: true });
      index(name);
    } finally {
      this.#pending.delete(name);
    }
  }

  /** Undefined for a file that is gone. */
  read(name: string): Promise<Uint8Array | undefined> {
    return readFile(join(this.directory, name)).catch(() => undefined);
  }

  /** Removes what was replaced or evicted, and what a crash or a full disk left behind. */
  async keepOnly(indexed: () => string[]): Promise<void> {
    const names = await readdir(this.directory).catch(() => []);
    if (names.length === 0) return;
    const wanted = new Set([...indexed(), ...this.#pending]);
    for (const name of names) if (!wanted.has(name)) await rm(join(this.directory, name), { force: true });
  }
}
