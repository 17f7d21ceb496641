import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../base/errors.js";
import { DAY_MS } from "../../base/time.js";
import type { AccessDeps } from "./keyring.js";

const NAME = "keys-existed";
const TEXT =
  "This server has had API keys. While this file exists, --allow-anonymous lets callers without one only read.\n";

/** Records, apart from the keys, that there were some. A store that has lost them must not open the server. */
export class KeyMarks {
  readonly file: string | undefined;

  /** `directory` is undefined for a server that keeps nothing. */
  constructor(
    private readonly deps: AccessDeps,
    directory: string | undefined,
  ) {
    this.file = directory && join(directory, NAME);
  }

  /** Where a mark was found, for the log. */
  async find(): Promise<string | undefined> {
    if (this.file && existsSync(this.file)) return this.file;
    const { store } = this.deps;
    return store.isShared && (await store.archive.read(NAME)) ? "another node" : undefined;
  }

  /** A server on Redis has no directory, unless `mayCreateDirectory`. */
  leaveOnDisk(mayCreateDirectory: boolean): void {
    const { file } = this;
    if (!file || existsSync(file) || !(mayCreateDirectory || existsSync(dirname(file)))) return;
    try {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, TEXT, { mode: 0o600 });
    } catch (error) {
      this.deps.log.warn({ cause: messageOf(error) }, "cannot record that keys exist; prefer --allow-anonymous-read");
    }
  }

  /** For nodes that start after a shared store was emptied. */
  async tellOtherNodes(): Promise<void> {
    const { store, clock } = this.deps;
    if (store.isShared) await store.archive.write(NAME, Buffer.from(TEXT), clock.now() + DAY_MS);
  }
}
