import { timingSafeEqual } from "node:crypto";
import type { Clock } from "../../base/clock.js";
import type { Log } from "../../base/log.js";
import type { Settings } from "../../base/settings.js";
import type { Timing } from "../../base/timing.js";
import { type Identity, SCOPES } from "../../request/identity.js";
import type { Store } from "../../store/store.js";
import type { Secrets } from "../../upstream/secrets.js";
import { KeyMarks } from "./key-marks.js";
import { hashOf, identityOf, idOf, KEY_PREFIX, KEYS, type StoredKey, stateOf } from "./keys.js";
import { Origins } from "./origins.js";
import { apiKeys } from "./settings.js";

export interface AccessDeps {
  readonly clock: Clock;
  readonly log: Log;
  readonly secrets: Secrets;
  readonly settings: Settings;
  readonly store: Pick<Store, "archive" | "documents" | "rateLimits" | "isShared" | "server" | "isUnreachable">;
  readonly timing: Pick<Timing, "keysKeptMs">;
}

export interface AccessOptions {
  /** Lets in callers without a key from anywhere: to do everything, or only to read once keys have existed. */
  readonly allowAnonymous?: boolean | undefined;
  /** Lets them in only to read, whether or not keys exist. It overrides `allowAnonymous`. */
  readonly allowAnonymousRead?: boolean | undefined;
  /** Where the fact that keys exist is recorded. */
  readonly directory?: string | undefined;
}

export interface KnownKey {
  readonly id: string;
  /** Its requests are counted under this id too. */
  readonly identity: Identity;
  readonly stored: StoredKey;
  readonly origins: Origins | undefined;
}

const GUESSABLE_BELOW_LENGTH = 16;

/** Every key, in memory, so that a request costs no query and keys still work while the store is unreachable. */
export class Keyring {
  /** Once true it stays true: a store that has lost its keys must not open the server. */
  hasKeys = false;
  /** Those of every active key. A preflight carries no key, so it is checked against them all. */
  origins = new Origins([]);
  readonly #configured: StoredKey[];
  readonly #marks: KeyMarks;
  #byId = new Map<string, KnownKey>();
  #documents: string[] | undefined;
  #readAt = Number.NEGATIVE_INFINITY;
  #reading: Promise<void> | undefined;

  private constructor(
    private readonly deps: AccessDeps,
    private readonly options: AccessOptions,
  ) {
    this.#marks = new KeyMarks(deps, options.directory);
    const keys = deps.settings.get(apiKeys);
    this.#configured = keys.map((key) => ({ name: apiKeys.name, scopes: SCOPES, sha256: hashOf(key), createdAtMs: 0 }));
    for (const key of keys) if (key.length >= GUESSABLE_BELOW_LENGTH) deps.secrets.add(key);
    if (keys.some((key) => key.length < GUESSABLE_BELOW_LENGTH)) {
      deps.log.warn(`${apiKeys.name} has a key short enough to guess. Use \`worldmon keys create\`.`);
    }
  }

  static async open(deps: AccessDeps, options: AccessOptions): Promise<Keyring> {
    const keyring = new Keyring(deps, options);
    await keyring.#read();
    return keyring;
  }

  /** Something to wait for when the list is due to be read again, and otherwise nothing. */
  refresh(): Promise<void> | undefined {
    return performance.now() - this.#readAt < this.deps.timing.keysKeptMs ? undefined : this.#readAgain();
  }

  byId(id: string): KnownKey | undefined {
    return this.#byId.get(id);
  }

  async find(key: string): Promise<KnownKey | undefined> {
    const sha256 = hashOf(key);
    const id = idOf(sha256);
    if (!this.#byId.has(id) && key.startsWith(KEY_PREFIX)) {
      // A script uses its key the moment that it has made it.
      const [made] = await this.deps.store.documents.read([{ collection: KEYS, id }]).catch(() => []);
      if (made) await this.#reading;
      if (made) await this.#readAgain();
    }
    const known = this.#byId.get(id);
    return known && timingSafeEqual(Buffer.from(known.stored.sha256), Buffer.from(sha256)) ? known : undefined;
  }

  #readAgain(): Promise<void> {
    this.#reading ??= this.#read()
      // The last list stays in force. The store logs its own failure.
      .catch(() => undefined)
      .finally(() => {
        this.#readAt = performance.now();
        this.#reading = undefined;
      });
    return this.#reading;
  }

  async #read(): Promise<void> {
    const documents = (await this.deps.store.documents.list(KEYS)).map(({ value }) => value);
    const before = this.#documents;
    await this.#noteKeys(this.#configured.length + documents.length > 0, !!before?.length && documents.length === 0);
    if (before?.length === documents.length && documents.every((value, index) => value === before[index])) return;
    const all = [...this.#configured, ...documents.map((value) => JSON.parse(value) as StoredKey)];
    this.#documents = documents;
    this.#byId = new Map(
      all.map((stored) => {
        const id = idOf(stored.sha256);
        const identity = { id: identityOf(stored), scopes: stored.scopes };
        return [id, { id, identity, stored, origins: stored.origins && new Origins(stored.origins) }];
      }),
    );
    const nowMs = this.deps.clock.now();
    this.origins = new Origins(all.flatMap((key) => (stateOf(key, nowMs) === "active" && key.origins) || []));
    this.hasKeys ||= all.length > 0;
  }

  async #noteKeys(areAny: boolean, wereLost: boolean): Promise<void> {
    const { allowAnonymous = false, allowAnonymousRead } = this.options;
    if (areAny && !this.hasKeys) this.#marks.leaveOnDisk(allowAnonymous);
    if (wereLost) {
      this.deps.log.error("The store has lost its API keys. Restore a backup, or make new ones.");
      await this.#marks.tellOtherNodes().catch(() => undefined);
    }
    if (areAny || this.hasKeys || !allowAnonymous || allowAnonymousRead) return;
    const mark = await this.#marks.find();
    if (!mark) return;
    this.hasKeys = true;
    this.#marks.leaveOnDisk(true);
    this.deps.log.error(
      `There is no API key, but ${mark} says that there were some, so callers without one may only read. ` +
        `Restore a backup or make a key. To let anyone write, delete ${this.#marks.file} and restart.`,
    );
  }
}
