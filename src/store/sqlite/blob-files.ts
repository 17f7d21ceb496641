import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { systemClock } from "../../base/clock.js";
import { MINUTE_MS } from "../../base/time.js";
import type { Query } from "./connection.js";
import type { SqliteFile } from "./file.js";

const FILE_FROM_BYTES = 2 ** 18;
/** A younger file without a row may be one that another process is still writing. */
const ORPHAN_AGE_MS = 10 * MINUTE_MS;

export interface FileRow {
  file: string | null;
}

/**
 * The values of a table with the columns `bytes` and `file`. Large ones are files in a folder beside the database:
 * SQLite would write them on the event loop, and files are written off it.
 */
export class BlobFiles {
  readonly #folder: string;

  constructor(
    private readonly database: SqliteFile,
    private readonly table: string,
  ) {
    this.#folder = `${database.path}-files`;
  }

  /** The value of the first row that `condition` selects. */
  async read(condition: string, ...values: unknown[]): Promise<Uint8Array | undefined> {
    const sql = `SELECT bytes, file FROM ${this.table} ${condition}`;
    for (let missing: string | undefined; ; ) {
      const [row] = await this.database.read((query) => query<FileRow & { bytes: ArrayBuffer }>(sql, ...values));
      if (!row || row.file === missing) return undefined;
      if (!row.file) return new Uint8Array(row.bytes);
      try {
        return await readFile(join(this.#folder, row.file));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw this.#toStoreError(error);
        // The row may have been replaced since it was read.
        missing = row.file;
      }
    }
  }

  /** `insert` runs once the value is on disk, and returns the rows that it deleted. */
  async write(
    bytes: Uint8Array,
    insert: (query: Query, blob: Buffer, file: string | null) => FileRow[],
  ): Promise<void> {
    const file = this.database.path && bytes.length >= FILE_FROM_BYTES ? randomUUID() : null;
    const blob = Buffer.from(bytes.buffer, bytes.byteOffset, file ? 0 : bytes.length);
    try {
      if (file) await this.#writeFile(file, bytes);
      await this.delete((query) => insert(query, blob, file));
    } catch (error) {
      await this.#remove([{ file }]);
      throw error;
    }
  }

  /** Runs a transaction, then removes the files of the rows that it returns. */
  async delete(work: (query: Query) => FileRow[]): Promise<void> {
    await this.#remove(await this.database.write(work));
  }

  /** Removes what a crash, or a deleted database, left behind. */
  async removeOrphans(): Promise<void> {
    const names = this.database.path ? await readdir(this.#folder).catch(() => []) : [];
    if (names.length === 0) return;
    const sql = `SELECT file FROM ${this.table} WHERE file IS NOT NULL`;
    const inUse = new Set((await this.database.read((query) => query<FileRow>(sql))).map(({ file }) => file));
    for (const file of names.filter((name) => !inUse.has(name))) {
      const found = await stat(join(this.#folder, file)).catch(() => undefined);
      if (found && Math.abs(systemClock.now() - found.mtimeMs) > ORPHAN_AGE_MS) await this.#remove([{ file }]);
    }
  }

  async #writeFile(file: string, bytes: Uint8Array): Promise<void> {
    try {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await writeFile(join(this.#folder, file), bytes, { flush: true });
    } catch (error) {
      throw this.#toStoreError(error);
    }
  }

  /** A file that cannot be removed now is an orphan for later. */
  async #remove(rows: readonly FileRow[]): Promise<void> {
    for (const { file } of rows) if (file) await rm(join(this.#folder, file)).catch(() => undefined);
  }

  #toStoreError(cause: unknown): Error {
    return this.database.toStoreError(cause, basename(this.#folder));
  }
}
