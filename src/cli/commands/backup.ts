import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { backupToText, isServerKey, takeBackup } from "../../store/backup.js";
import { readFlags, storeFlags } from "../command.js";
import { withStore } from "../with-store.js";

const USAGE = `Usage: worldmon backup FILE [--data-dir .worldmon] [--sandbox] [--force]

Writes all that users stored to FILE. It is safe while a server runs.

  --force  Overwrite FILE if it exists`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const options = { ...storeFlags, force: { type: "boolean", default: false } } as const;
  const parsed = readFlags(USAGE, { args, options, allowPositionals: true });
  if (!parsed) return 0;
  const { values: flags, positionals } = parsed;
  const [file] = positionals;
  if (!file || positionals.length > 1) throw new UsageError(`Name one file.\n\n${USAGE}`);
  if (!flags.force && existsSync(file)) throw new UsageError(`${file} exists. Add --force to overwrite it.`);
  // Opening a mistyped directory would make a new store, and its empty backup would pass for a good one.
  const database = join(flags["data-dir"], flags.sandbox ? "sandbox" : "", "data.db");
  if (!environment.WORLDMON_REDIS_URL?.trim() && !existsSync(database)) {
    throw new UsageError(`There is no store at ${dirname(database)}. Give the --data-dir that the server uses.`);
  }

  const count = await withStore(flags, environment, async ({ store, clock }) => {
    const backup = await takeBackup(store.documents, flags.sandbox);
    await writeWhole(file, backupToText(backup, clock.now()));
    return backup.documents.filter((document) => !isServerKey(document)).length;
  });
  console.log(`Backed up ${count} ${count === 1 ? "record" : "records"} to ${file}.`);
  return 0;
}

/** The file takes its name only when all of it is on disk, so a failure leaves an earlier backup as it was. */
async function writeWhole(file: string, text: string): Promise<void> {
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
