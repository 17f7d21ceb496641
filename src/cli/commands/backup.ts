import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { messageOf, UsageError } from "../../base/errors.js";
import { type Environment, Settings } from "../../base/settings.js";
import { backupToText, isServerKey, takeBackup } from "../../store/backup.js";
import { requireStore } from "../../store/open.js";
import { readFileArguments } from "../file-arguments.js";
import { withStore } from "../with-store.js";

const USAGE = `Usage: worldmon backup FILE [--data-dir .worldmon] [--sandbox] [--force]

Writes all that users stored to FILE. It is safe while a server runs.

  --force  Overwrite FILE if it exists`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const parsed = readFileArguments(USAGE, args, "force");
  if (!parsed) return 0;
  const { file, flags, overwrite } = parsed;
  if (!overwrite && existsSync(file)) throw new UsageError(`${file} exists. Add --force to overwrite it.`);
  // Opening a mistyped directory would make a new store, and its empty backup would pass for a good one.
  requireStore(new Settings(environment, flags.sandbox), flags["data-dir"]);

  const count = await withStore(flags, environment, async ({ store, clock }) => {
    const backup = await takeBackup(store.documents, flags.sandbox);
    await writeAtomically(file, backupToText(backup, clock.now()));
    return backup.documents.filter((document) => !isServerKey(document)).length;
  });
  console.log(`Backed up ${count} ${count === 1 ? "record" : "records"} to ${file}.`);
  return 0;
}

/** The file takes its name only when all of it is on disk, so a failure leaves an earlier backup as it was. */
async function writeAtomically(file: string, text: string): Promise<void> {
  const draft = `${file}.${randomUUID()}.part`;
  try {
    const handle = await open(draft, "wx", 0o600);
    try {
      await handle.writeFile(text);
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
