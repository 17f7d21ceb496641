import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { messageOf, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { KEYS, type StoredKey } from "../../server/access/keys.js";
import { type Backup, backupFromText, restoreBackup } from "../../store/backup.js";
import type { StoredDocument } from "../../store/store.js";
import { readFileArguments } from "../file-arguments.js";
import { withStore } from "../with-store.js";

const USAGE = `Usage: worldmon restore FILE [--data-dir .worldmon] [--sandbox] [--replace]

Adds a backup's records to the store: all of them, or none. Records that are not in the backup stay,
and an API key that the store has revoked stays revoked.

  --replace  Overwrite records that differ from the backup's. Without it, they stop the restore`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const parsed = readFileArguments(USAGE, args, "replace");
  if (!parsed) return 0;
  const { file, flags, overwrite } = parsed;
  const backup = await readBackup(file);
  if (backup.sandbox && !flags.sandbox)
    throw new UsageError(`${file} is a backup of a sandbox, and can be restored only with --sandbox.`);

  const { added, replaced, unchanged, expired, changedServerKeys } = await withStore(
    flags,
    environment,
    ({ store, clock }) =>
      restoreBackup(store.documents, backup, { replace: overwrite, nowMs: clock.now(), isFinal: isRevokedKey }),
  );
  console.log(
    `Restored ${file}: ${added} added, ${replaced} replaced, ${unchanged} already there, ${expired} expired.`,
  );
  if (changedServerKeys)
    console.log("The key that signs cursors is now the backup's. Restart any server that uses this store.");
  return 0;
}

/** An old backup must not bring a revoked API key back to life. */
function isRevokedKey({ collection, value }: StoredDocument): boolean {
  return collection === KEYS && (JSON.parse(value) as StoredKey).revokedAtMs !== undefined;
}

async function readBackup(file: string): Promise<Backup> {
  try {
    return backupFromText(legacyHookDecode(await readFile(file)));
  } catch (error) {
    const why = error instanceof UsageError ? error.message : `cannot be read (${messageOf(error)})`;
    throw new UsageError(`${file} ${why}. Nothing was restored.`);
  }
}
