import { systemClock } from "../../base/clock.js";
import { quoted, UsageError } from "../../base/errors.js";
import type { Environment, Settings } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, isoSecond, parseUtc } from "../../base/time.js";
import { needHistory } from "../../request/history.js";
import { LOCAL, SCOPES } from "../../request/identity.js";
import * as keys from "../../server/access/keys.js";
import { normalOrigin, ORIGIN_FORMS } from "../../server/access/origins.js";
import { apiKeys, perMinuteSchema } from "../../server/access/settings.js";
import type { Store } from "../../store/store.js";
import { aligned } from "../aligned.js";
import { readFlags, storeFlags } from "../command.js";
import { withStore } from "../with-store.js";

const USAGE = `Usage: worldmon keys create [NAME] [--scopes read] [--rate-limit N] [--expires WHEN] [--origins LIST]
       worldmon keys list
       worldmon keys revoke ID
       worldmon keys rotate ID [--overlap SPAN] [the flags of create]
       worldmon keys transfer FROM TO

  rotate makes a new key that keeps the old one's terms and watchlists, and ends the old one.
  transfer gives one key's watchlists to another. Name each by its id, by the key itself, or as local.

  --scopes      Any of read, write, ai and alerts, with commas between
  --rate-limit  Requests a minute, or 0 for no limit. Without it, the server's own applies
  --expires     A UTC date or time (2031-01-31), or a span from now (90d, 12h)
  --origins     The only web origins that it works from, for a key that lives in a page
  --overlap     How long a rotated key goes on working (7d, 12h). Without it, it is revoked at once
  --data-dir    The server's data directory (.worldmon)
  --sandbox     Manage the keys of a sandbox server`;

const TERM_FLAGS = {
  scopes: { type: "string", multiple: true },
  "rate-limit": { type: "string" },
  expires: { type: "string" },
  origins: { type: "string", multiple: true },
} as const;

interface TermFlags {
  scopes?: string[];
  "rate-limit"?: string;
  expires?: string;
  origins?: string[];
  overlap?: string;
}

type Action = (store: Store, settings: Settings) => Promise<void>;

export async function run(args: string[], environment: Environment): Promise<number> {
  const flags = readFlags(USAGE, {
    args,
    allowPositionals: true,
    options: { ...storeFlags(environment), ...TERM_FLAGS, overlap: { type: "string" } },
  });
  if (!flags) return 0;
  const act = actionOf(flags.positionals, flags.values, systemClock.now());
  await withStore(flags.values, environment, ({ store, settings }) => act(store, settings));
  return 0;
}

function actionOf([verb, word, extra, more]: string[], flags: TermFlags, nowMs: number): Action {
  if (flags.overlap !== undefined && verb !== "rotate") throw new UsageError("--overlap goes with `keys rotate` only.");
  if (verb === "rotate" && word !== undefined && extra === undefined) return rotation(word, flags, nowMs);
  if (verb === "create" && extra === undefined) {
    const terms = termsOf(word ?? "", flags, nowMs);
    return async (store) => {
      const { id, key } = await keys.createKey(store.documents, terms, nowMs);
      // The key alone goes to stdout, for scripts.
      console.log(key);
      console.error(`Made key ${id} with scopes ${terms.scopes.join(", ")}. Copy it now: only its hash is kept.`);
    };
  }
  const stray = Object.keys(TERM_FLAGS).find((name) => name in flags);
  if (stray && verb !== "create" && verb !== "rotate")
    throw new UsageError(`--${stray} goes with \`keys create\` only, or with \`keys rotate\`.`);
  if (verb === "transfer" && word && extra && more === undefined) return transfer(word, extra);
  if (verb === "list" && word === undefined)
    return async (store) => console.log(table(await keys.listKeys(store.documents), nowMs));
  if (verb !== "revoke" || word === undefined || extra !== undefined) throw new UsageError(USAGE);
  return async (store) => {
    const id = idIn(word);
    if (!(await keys.revokeKey(store.documents, id, nowMs))) throw noSuchKey(id);
    console.log(`Revoked key ${id}.`);
  };
}

/** Whoever finds a leaked key has the key, and not its id. */
function idIn(word: string): string {
  return word.startsWith(keys.KEY_PREFIX) ? keys.idOf(keys.hashOf(word)) : word;
}

function noSuchKey(id: string): UsageError {
  return new UsageError(`There is no key with the id ${quoted(id)}. \`worldmon keys list\` shows the ids.`);
}

function rotation(word: string, flags: TermFlags, nowMs: number): Action {
  const { scopes, origins, rateLimit, expiresAtMs } = termsOf("", flags, nowMs);
  const terms = {
    ...(flags.scopes && { scopes }),
    ...(origins && { origins }),
    ...(rateLimit !== undefined && { rateLimit }),
    ...(expiresAtMs !== undefined && { expiresAtMs }),
  };
  const overlapMs = flags.overlap === undefined ? 0 : spanOf(flags.overlap);
  if (overlapMs === undefined) throw new UsageError(`--overlap: ${quoted(flags.overlap ?? "")} is not like 7d or 12h.`);
  return async ({ documents }) => {
    const oldId = idIn(word);
    const old = (await keys.listKeys(documents)).find(({ sha256 }) => keys.idOf(sha256) === oldId);
    if (!old) throw noSuchKey(oldId);
    const { id, key } = await keys.rotateKey(documents, old, { terms, overlapMs }, nowMs);
    console.log(key);
    const end = overlapMs > 0 ? `stops working by ${isoSecond(nowMs + overlapMs)}` : "is revoked";
    console.error(`Made key ${id} in place of ${oldId}, which ${end}. Copy it now: only its hash is kept.`);
  };
}

/** FROM may be a key that has left WORLDMON_API_KEYS. TO must be known, or a slip would put the watchlists out of reach. */
function transfer(from: string, to: string): Action {
  return async (store, settings) => {
    const configured = settings.get(apiKeys).map((key) => ({ sha256: keys.hashOf(key) }));
    const known = [...(await keys.listKeys(store.documents)), ...configured];
    const ownerOf = (word: string): string | undefined => {
      const key = known.find(({ sha256 }) => sha256 === keys.hashOf(word) || keys.idOf(sha256) === word);
      return word === LOCAL.id ? word : key && keys.identityOf(key);
    };
    const source = ownerOf(from) ?? `key:${/^[\da-f]{12}$/.test(from) ? from : keys.idOf(keys.hashOf(from))}`;
    const target = ownerOf(to);
    if (!target) throw new UsageError(`TO is not local, a stored key or one in ${apiKeys.name}. Nothing was moved.`);
    const moved = await needHistory(store).alerts.write((writer) => writer.transfer(source, target));
    if (moved === 0) throw new UsageError("FROM has no watchlists. Nothing was moved.");
    console.log(`Moved ${moved} ${moved === 1 ? "watchlist" : "watchlists"}.`);
  };
}

function termsOf(name: string, flags: TermFlags, nowMs: number): keys.KeyTerms {
  if (name.length > 64 || /\p{C}/u.test(name)) throw new UsageError("A name is one line of at most 64 characters.");
  const scopes = itemsOf(flags.scopes ?? ["read"]).map((text) => {
    const scope = SCOPES.find((known) => known === text.toLowerCase());
    if (!scope) throw new UsageError(`--scopes: ${quoted(text)} is not one of ${SCOPES.join(", ")}.`);
    return scope;
  });
  const origins =
    flags.origins &&
    itemsOf(flags.origins).map((text) => {
      const origin = normalOrigin(text);
      if (!origin) throw new UsageError(`--origins: ${quoted(text)} is not of the form ${ORIGIN_FORMS}.`);
      return origin;
    });
  const limit = perMinuteSchema.optional().safeParse(flags["rate-limit"]);
  if (!limit.success) throw new UsageError(`--rate-limit ${limit.error.issues[0]?.message}.`);
  const expiresAtMs = flags.expires === undefined ? undefined : expiryOf(flags.expires, nowMs);
  return { name, scopes: [...new Set(scopes)], origins, rateLimit: limit.data, expiresAtMs };
}

function itemsOf(lists: string[]): string[] {
  return lists.flatMap((list) => list.split(",")).map((item) => item.trim());
}

function spanOf(text: string): number | undefined {
  const [, count, unit] = /^(\d{1,5})([dh])$/.exec(text) ?? [];
  return count ? Number(count) * (unit === "d" ? DAY_MS : HOUR_MS) : undefined;
}

function expiryOf(text: string, nowMs: number): number {
  const spanMs = spanOf(text);
  const atMs = spanMs === undefined ? parseUtc(text) : nowMs + spanMs;
  if (atMs === undefined) throw new UsageError(`--expires: ${quoted(text)} is not like 2031-01-31, 90d or 12h.`);
  if (atMs <= nowMs) throw new UsageError(`--expires: ${isoSecond(atMs)} is not in the future.`);
  return atMs;
}

function table(stored: keys.StoredKey[], nowMs: number): string {
  if (stored.length === 0) return "No key has been made. Keys in WORLDMON_API_KEYS are not listed.";
  const heads = ["ID", "NAME", "STATE", "SCOPES", "RATE LIMIT", "CREATED", "EXPIRES", "ORIGINS"];
  const rows = stored.map((key) => [
    keys.idOf(key.sha256),
    key.name || "-",
    keys.stateOf(key, nowMs),
    key.scopes.join(),
    key.rateLimit === 0 ? "none" : String(key.rateLimit ?? "default"),
    isoSecond(key.createdAtMs),
    key.expiresAtMs === undefined ? "never" : isoSecond(key.expiresAtMs),
    key.origins?.join() ?? "-",
  ]);
  return aligned([heads, ...rows]).join("\n");
}
