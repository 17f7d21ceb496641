import { createHash } from "node:crypto";
import { z } from "zod";
import { quoted, UsageError } from "../base/errors.js";
import { isoSecond } from "../base/time.js";
import { type DocumentChange, type DocumentKey, type Documents, SERVER_KEYS, type StoredDocument } from "./store.js";

const FORMAT = "worldmon-backup";
const VERSION = 1;
const VERSION_WITH_HISTORY = 2;
const MAX_ATTEMPTS = 20;

const Heading = z.object({ format: z.literal(FORMAT), version: z.int().positive() });
const Document = z.object({
  collection: z.string().min(1),
  id: z.string(),
  value: z.string(),
  expires_at: z.int().optional(),
});
const Contents = z.object({ sandbox: z.boolean(), sha256: z.string(), documents: z.array(Document) });

type Document = z.infer<typeof Document>;
export type Backup = z.infer<typeof Contents>;

export interface RestoreOptions {
  replace: boolean;
  nowMs: number;
  /** True for a stored record that no backup may overwrite. */
  isFinal?(stored: StoredDocument): boolean;
}

export interface Restored {
  added: number;
  replaced: number;
  unchanged: number;
  expired: number;
  /** A running server goes on with the key that it started with. */
  changedServerKeys: boolean;
}

/** Every store makes its own on first opening, and no user put them there. */
export function isServerKey({ collection }: DocumentKey): boolean {
  return collection === SERVER_KEYS;
}

/** Every document of every collection, as of one moment. */
export async function takeBackup(documents: Documents, sandbox: boolean): Promise<Backup> {
  const all = (await documents.list()).map(({ collection, id, value, expiresAtMs }) => ({
    collection,
    id,
    value,
    expires_at: expiresAtMs,
  }));
  return { sandbox, sha256: checksumOf(all), documents: all };
}

export function headingOf(hasHistory: boolean, nowMs: number): object {
  return { format: FORMAT, version: hasHistory ? VERSION_WITH_HISTORY : VERSION, created_at: isoSecond(nowMs) };
}

/** Throws a clause that can follow the file's name. */
export function backupFromText(text: string, { hasLines = false } = {}): Backup {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new UsageError(text.slice(0, 100).includes(FORMAT) ? "is cut short or damaged" : "is not a Worldmon backup");
  }
  const version = Heading.safeParse(json).data?.version;
  if (version === undefined) throw new UsageError("is not a Worldmon backup");
  if (version > VERSION_WITH_HISTORY)
    throw new UsageError(`has format ${version}, and this release reads up to ${VERSION_WITH_HISTORY}: upgrade`);
  if (version === VERSION_WITH_HISTORY && !hasLines)
    throw new UsageError("was reformatted, and its history is read only as it was written");
  const backup = Contents.safeParse(json).data;
  if (!backup || backup.sha256 !== checksumOf(backup.documents))
    throw new UsageError("is damaged, as its records do not match their checksum");
  return backup;
}

/** One commit, so all or nothing. It deletes nothing, and overwrites a record that differs only when told to. */
export async function restoreBackup(documents: Documents, backup: Backup, options: RestoreOptions): Promise<Restored> {
  const live = backup.documents.filter(({ expires_at }) => expires_at === undefined || expires_at > options.nowMs);
  const expired = backup.documents.length - live.length;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const stored = await documents.read(live);
    const changes = live.flatMap(({ collection, id, value, expires_at }, index): DocumentChange[] => {
      const current = stored[index];
      if (current && (current.value === value || options.isFinal?.(current))) return [];
      return [{ collection, id, value, expiresAtMs: expires_at, version: current?.version ?? 0 }];
    });
    const own = changes.filter((change) => !isServerKey(change));
    const conflicts = own.filter(({ version }) => version > 0);
    if (conflicts.length > 0 && !options.replace) throw conflictError(conflicts);
    if (changes.length > 0 && !(await documents.commit(changes))) continue;
    return {
      added: own.length - conflicts.length,
      replaced: conflicts.length,
      unchanged: live.filter((document) => !isServerKey(document)).length - own.length,
      expired,
      changedServerKeys: own.length < changes.length,
    };
  }
  throw new UsageError(
    "A running server kept changing the same records. Nothing was restored. Stop it, and try again.",
  );
}

function conflictError(conflicts: readonly DocumentKey[]): UsageError {
  const named = conflicts
    .slice(0, 5)
    .map(({ collection, id }) => `\n  ${quoted(`${collection} ${id.replaceAll('"', "")}`, 160)}`);
  return new UsageError(
    `The store holds other values than the backup for ${conflicts.length} of its records, such as:${named.join("")}\n` +
      "Nothing was restored. Add --replace to overwrite them with the backup's.",
  );
}

function checksumOf(documents: readonly Document[]): string {
  const hash = createHash("sha256");
  for (const { collection, id, value, expires_at } of documents)
    hash.update(JSON.stringify([collection, id, value, expires_at]));
  return hash.digest("hex");
}
