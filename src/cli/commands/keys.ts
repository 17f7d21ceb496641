import { systemClock } from "../../base/clock.js";
import { quoted, UsageError } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, isoSecond, parseUtc } from "../../base/time.js";
import { SCOPES } from "../../request/identity.js";
import * as keys from "../../server/access/keys.js";
import { normalOrigin, ORIGIN_FORMS } from "../../server/access/origins.js";
import { perMinuteSchema } from "../../server/access/settings.js";
import type { Store } from "../../store/store.js";
import { aligned } from "../aligned.js";
import { readFlags, storeFlags } from "../command.js";
import { withStore } from "../with-store.js";

const USAGE = `Usage: worldmon keys create [NAME] [--scopes read] [--rate-limit N] [--expires WHEN] [--origins LIST]
       worldmon keys list
       worldmon keys revoke ID

  --scopes      Any of read, write and ai, with commas between
  --rate-limit  Requests a minute, or 0 for no limit. Without it, the server's own applies
  --expires     A UTC date or time (2031-01-31), or a span from now (90d, 12h)
  --origins     The only web origins that it works from, for a key that lives in a page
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
}

export async function run(args: string[], environment: Environment): Promise<number> {
  const flags = readFlags(USAGE, {
    args,
    allowPositionals: true,
    options: { ...storeFlags(environment), ...TERM_FLAGS },
  });
  if (!flags) return 0;
  const act = actionOf(flags.positionals, flags.values, systemClock.now());
  await withStore(flags.values, environment, ({ store }) => act(store));
  return 0;
}

function actionOf([verb, word, extra]: string[], flags: TermFlags, nowMs: number): (store: Store) => Promise<void> {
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
  if (stray && verb !== "create") throw new UsageError(`--${stray} goes with \`keys create\` only.`);
  if (verb === "list" && word === undefined)
    return async (store) => console.log(table(await keys.listKeys(store.documents), nowMs));
  if (verb !== "revoke" || word === undefined || extra !== undefined) throw new UsageError(USAGE);
  return async (store) => {
    // Whoever finds a leaked key has the key, and not its id.
    const id = word.startsWith(keys.KEY_PREFIX) ? keys.idOf(keys.hashOf(word)) : word;
    if (!(await keys.revokeKey(store.documents, id, nowMs)))
      throw new UsageError(`There is no key with the id ${quoted(id)}. \`worldmon keys list\` shows the ids.`);
    console.log(`Revoked key ${id}.`);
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

function expiryOf(text: string, nowMs: number): number {
  const [, count, unit] = /^(\d{1,5})([dh])$/.exec(text) ?? [];
  const atMs = count ? nowMs + Number(count) * (unit === "d" ? DAY_MS : HOUR_MS) : parseUtc(text);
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
