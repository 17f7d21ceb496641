import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { messageOf, UsageError } from "../../base/errors.js";
import { type Environment, Settings } from "../../base/settings.js";
import { isServerKey, takeBackup } from "../../store/backup.js";
import { backupLines } from "../../store/backup-file.js";
import { stateBatches } from "../../store/backup-state.js";
import type { HistoryRows } from "../../store/history.js";
import { requireStore } from "../../store/open.js";
import { readFileArguments } from "../file-arguments.js";
import { withRowProgress } from "../row-progress.js";
import { withStore } from "../with-store.js";

const USAGE = `Usage: worldmon backup FILE [--data-dir .worldmon] [--sandbox] [--force]

Writes all that users stored, the history, the archive and quota counts to FILE. It is safe while a server runs.

  --force  Overwrite FILE if it exists`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const parsed = readFileArguments(USAGE, args, "force", environment);
  if (!parsed) return 0;
  const { file, flags, overwrite } = parsed;
  if (!overwrite && existsSync(file)) throw new UsageError(`${file} exists. Add --force to overwrite it.`);
  // Opening a mistyped directory would make a new store, and its empty backup would pass for a good one.
  requireStore(new Settings(environment, flags.sandbox), flags["data-dir"]);

  const summary = await withStore(flags, environment, async ({ store, clock }) => {
    const backup = await takeBackup(store.documents, flags.sandbox);
    const count = backup.documents.filter((document) => !isServerKey(document)).length;
    const write = async (history?: HistoryRows): Promise<string> => {
      await withRowProgress(history?.outline.rows, (progress) =>
        writeAtomically(file, backupLines({ backup, state: stateBatches(store), history }, clock.now(), progress)),
      );
      return `${count} ${count === 1 ? "record" : "records"}${history ? " and the history" : ""}`;
    };
    return store.history ? store.history.copy.read(write) : write();
  });
  console.log(`Backed up ${summary} to ${file}.`);
  return 0;
}

/** The file takes its name only when all of it is on disk, so a failure leaves an earlier backup as it was. */
async function writeAtomically(file: string, lines: AsyncIterable<string>): Promise<void> {
  const draft = `${file}.${randomUUID()}.part`;
  try {
    const handle = await open(draft, "wx", 0o600);
    try {
      await writeFile(handle, lines);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new UsageError(`Cannot write ${file}: ${messageOf(error).replaceAll(draft, file)}. No backup was made.`);
  }
}
