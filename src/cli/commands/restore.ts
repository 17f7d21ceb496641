import { messageOf, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { KEYS, type StoredKey } from "../../server/access/keys.js";
import { type Backup, type Restored, type RestoreOptions, restoreBackup } from "../../store/backup.js";
import { type Progress, readBackupFile } from "../../store/backup-file.js";
import { restoreState } from "../../store/backup-state.js";
import type { HistoryRestored, HistoryRows, RowBatch } from "../../store/history.js";
import type { Store, StoredDocument } from "../../store/store.js";
import { readFileArguments } from "../file-arguments.js";
import { withRowProgress } from "../row-progress.js";
import { withStore } from "../with-store.js";

const USAGE = `Usage: worldmon restore FILE [--data-dir .worldmon] [--sandbox] [--replace]

Adds a backup's records and history to the store: all of them, or none. Records that are not in the backup stay,
and an API key that the store has revoked stays revoked.

  --replace  Overwrite records that differ from the backup's, and delete a history that is not the backup's.
             Without it, they stop the restore`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const parsed = readFileArguments(USAGE, args, "replace", environment);
  if (!parsed) return 0;
  const { file, flags, overwrite } = parsed;
  const { backup, state, history } = await readBackup(file);
  if (backup.sandbox && !flags.sandbox)
    throw new UsageError(`${file} is a backup of a sandbox, and can be restored only with --sandbox.`);

  const { added, replaced, unchanged, expired, changedServerKeys, historyOutcome } = await withStore(
    { ...flags, isRestoring: true },
    environment,
    async ({ store, clock }) => {
      const nowMs = clock.now();
      const restored = await restoreAll(store, backup, history, { replace: overwrite, nowMs, isFinal: isRevokedKey });
      if (state) await restoreState(store, state, nowMs).catch(partlyRestored);
      return restored;
    },
  );
  console.log(
    `Restored ${file}: ${added} added, ${replaced} replaced, ${unchanged} already there, ${expired} expired.`,
  );
  if (history)
    console.log(`The history was ${historyOutcome ?? "left out, as Redis alone keeps none. Keep the file"}.`);
  if (changedServerKeys)
    console.log("The key that signs cursors is now the backup's. Restart any server that uses this store.");
  return 0;
}

/** The records are committed inside the history's transaction, so that a failure of either leaves both as they were. */
async function restoreAll(
  { documents, history }: Store,
  backup: Backup,
  rows: HistoryRows | undefined,
  options: RestoreOptions,
): Promise<Restored & { historyOutcome?: HistoryRestored }> {
  if (!history || !rows) return restoreBackup(documents, backup, options);
  // A trial that commits nothing, so that a conflict is named before the long part.
  let restored = await restoreBackup({ ...documents, commit: async () => true }, backup, options);
  const beforeCommit = async (): Promise<void> => {
    restored = await restoreBackup(documents, backup, options);
  };
  const historyOutcome = await withRowProgress(rows.outline.rows, (progress) =>
    history.copy.restore({ ...rows, batches: counted(rows, progress) }, { replace: options.replace, beforeCommit }),
  );
  return { ...restored, historyOutcome };
}

function partlyRestored(error: unknown): never {
  throw new UsageError(
    `All but the archive and quota counts was restored. Run this again for those: ${messageOf(error)}`,
  );
}

async function* counted({ batches }: HistoryRows, progress: Progress): AsyncGenerator<RowBatch> {
  for await (const batch of batches) {
    yield batch;
    progress(batch.rows.length);
  }
}

/** An old backup must not bring a revoked API key back to life. */
function isRevokedKey({ collection, value }: StoredDocument): boolean {
  return collection === KEYS && (JSON.parse(value) as StoredKey).revokedAtMs !== undefined;
}

async function readBackup(file: string): ReturnType<typeof readBackupFile> {
  try {
    return await readBackupFile(file);
  } catch (error) {
    const why = error instanceof UsageError ? error.message : `cannot be read (${messageOf(error)})`;
    throw new UsageError(`${file} ${why}. Nothing was restored.`);
  }
}
