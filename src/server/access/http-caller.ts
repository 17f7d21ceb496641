import type { Caller } from "../../api/caller.js";
import { type Operation, scopeFor } from "../../api/operation.js";
import { ApiError } from "../../base/errors.js";
import { SECOND_MS } from "../../base/time.js";
import type { Identity, Scope } from "../../request/identity.js";
import type { Exchange } from "../parts.js";
import {
  AI_CALLS,
  type Allowance,
  BAD_KEYS,
  FETCHES,
  LimitReached,
  limitHeaders,
  REQUESTS,
  UPDATES,
} from "./allowances.js";
import { refuseCrossSite } from "./cross-site.js";
import type { AccessDeps, Keyring, KnownKey } from "./keyring.js";
import { stateOf } from "./keys.js";

export const HOW_TO_SEND_A_KEY = "Send it in the X-API-Key header, or as Authorization: Bearer.";

export interface AccessPolicy {
  readonly deps: AccessDeps;
  readonly keyring: Keyring;
  readonly defaultLimit: number;
  /** It changes when the first key is created. */
  keylessIdentity(): Identity;
}

/** The caller of one HTTP request, and the account that it is counted against. */
export class HttpCaller implements Caller {
  #authorized = false;

  constructor(
    private readonly policy: AccessPolicy,
    private readonly exchange: Exchange,
    readonly account: string,
    private readonly key?: KnownKey,
  ) {}

  get keyId(): string | undefined {
    return this.key?.id;
  }

  get identity(): Identity {
    return this.key?.identity ?? this.policy.keylessIdentity();
  }

  readonly header = (name: string): string | undefined => this.exchange.request.headers[name]?.toString();

  authorize(operation: Operation): void | Promise<void> {
    const { name } = operation;
    const scope = scopeFor(operation, this.identity);
    refuseCrossSite(operation, this.exchange);
    if (!this.identity.scopes.includes(scope)) {
      throw this.key
        ? new ApiError("insufficient_scope", `${name} needs a key with the ${scope} scope.`)
        : new ApiError("unauthenticated", `${name} needs an API key. ${HOW_TO_SEND_A_KEY}`);
    }
    // Admission paid for one operation. A protocol that packs several into a request pays for each further one.
    const isPaidFor = !this.#authorized;
    this.#authorized = true;
    if (!isPaidFor || scope !== "read") return this.#chargeExtra(scope, isPaidFor);
  }

  authorizeFetch(): Promise<void> {
    return this.policy.deps.settings.sandbox ? Promise.resolve() : this.charge(FETCHES);
  }

  async authorizeUpdate(operation: Operation): Promise<void> {
    await this.charge(UPDATES);
    await this.#chargeExtra(scopeFor(operation, this.identity), true);
  }

  async isStillAdmitted(): Promise<boolean> {
    const { keyring, deps } = this.policy;
    await keyring.refresh();
    if (!this.key) return this.identity.scopes.length > 0;
    const current = keyring.byId(this.key.id);
    return current !== undefined && stateOf(current.stored, deps.clock.now()) === "active";
  }

  /** Rejects with a 429 when the allowance is spent. */
  async charge(allowance: Allowance): Promise<void> {
    const limit = Math.ceil((this.key?.stored.rateLimit ?? this.policy.defaultLimit) / allowance.divisor);
    if (limit === 0) return;
    const name = allowance === REQUESTS ? this.account : `${allowance.name}:${this.account}`;
    const usage = await this.policy.deps.store.rateLimits.count(name, limit);
    if (!usage.allowed) throw new LimitReached(allowance, limit, usage);
    const isAdmission = !this.#authorized && (allowance === REQUESTS || allowance === BAD_KEYS);
    if (isAdmission) this.exchange.headers.push(...limitHeaders(allowance, limit, usage));
  }

  async #chargeExtra(scope: Scope, isPaidFor: boolean): Promise<void> {
    if (!isPaidFor) await this.charge(REQUESTS);
    if (scope === "ai") await this.charge(AI_CALLS);
    // Writes could not be kept, and spending on models could not be bounded.
    const { store } = this.policy.deps;
    if (scope !== "read" && store.isUnreachable()) {
      const message = `${store.server} cannot be reached, so writes and AI calls are refused until it is back. Reads go on.`;
      throw new ApiError("store_unavailable", message, 5 * SECOND_MS);
    }
  }
}
