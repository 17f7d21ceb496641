// Setting WORLDMON_DATABASE_URL moves nothing, so what the earlier store holds would seem to be gone.

import { UsageError } from "../base/errors.js";
import type { Log } from "../base/log.js";
import { type Documents, KEYS, SERVER_KEYS } from "./store.js";

export interface EarlierStore {
  /** For messages. */
  name: string;
  documents: Documents;
}

const HOW_TO_MOVE =
  "To move everything, run `worldmon backup FILE` without WORLDMON_DATABASE_URL, then `worldmon restore FILE` with it.";

/** Refuses a database that has no API key while the earlier store has some. A new database also gets a warning. */
export async function checkLeftBehind(database: Documents, earlier: EarlierStore, log: Log): Promise<void> {
  if ((await database.count(KEYS)) > 0) return;
  const keys = await earlier.documents.count(KEYS);
  if (keys > 0)
    throw new UsageError(
      `PostgreSQL has no API key, and ${earlier.name} has ${keys}, which would stop working.\n${HOW_TO_MOVE}\n` +
        "To start afresh, use another data directory or Redis database.",
    );
  const isUsed = async (documents: Documents): Promise<boolean> => (await documents.count(SERVER_KEYS)) > 0;
  if (!(await isUsed(database)) && (await isUsed(earlier.documents)))
    log.warn(`PostgreSQL is empty, and what ${earlier.name} holds is no longer read. ${HOW_TO_MOVE}`);
}
