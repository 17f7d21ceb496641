import type { IncomingHttpHeaders } from "node:http";
import type { Caller } from "../../api/caller.js";
import { ApiError, quoted, UsageError } from "../../base/errors.js";
import { ANONYMOUS, type Identity, LOCAL } from "../../request/identity.js";
import type { Exchange } from "../parts.js";
import { Addresses } from "./addresses.js";
import { BAD_KEYS, REQUESTS } from "./allowances.js";
import { type Connection, connectionOf } from "./connections.js";
import { shareWith } from "./cors.js";
import { type AccessPolicy, HOW_TO_SEND_A_KEY, HttpCaller } from "./http-caller.js";
import { type AccessDeps, type AccessOptions, Keyring, type KnownKey } from "./keyring.js";
import { stateOf } from "./keys.js";
import { hostOfOrigin, isLoopbackHost, Origins } from "./origins.js";
import { allowedOrigins, apiKeys, rateLimit, trustedProxies } from "./settings.js";

/** Authenticates requests for every protocol and route: origin, then key, then rate limit. */
export class Authenticator implements AccessPolicy {
  readonly defaultLimit: number;
  readonly #origins: Origins;
  readonly #addresses: Addresses;

  private constructor(
    readonly deps: AccessDeps,
    readonly keyring: Keyring,
    private readonly options: AccessOptions,
  ) {
    this.defaultLimit = deps.settings.get(rateLimit);
    this.#origins = new Origins(deps.settings.get(allowedOrigins));
    this.#addresses = new Addresses(deps.settings.get(trustedProxies));
  }

  static async open(deps: AccessDeps, options: AccessOptions): Promise<Authenticator> {
    return new Authenticator(deps, await Keyring.open(deps, options), options);
  }

  /** Some things need a key, and replies must stay out of shared caches. */
  get keysAreOn(): boolean {
    return this.keyring.hasKeys || !!this.options.allowAnonymousRead;
  }

  get #allowsAnonymous(): boolean {
    return !!(this.options.allowAnonymous || this.options.allowAnonymousRead);
  }

  get #isOpenOnLoopback(): boolean {
    return !this.keysAreOn && !this.#allowsAnonymous;
  }

  keylessIdentity(): Identity {
    if (!this.keysAreOn) return LOCAL;
    return this.#allowsAnonymous ? ANONYMOUS : { ...ANONYMOUS, scopes: [] };
  }

  checkListening(host: string): void {
    if (!this.#isOpenOnLoopback || isLoopbackHost(host.includes(":") ? `[${host}]` : host)) return;
    throw new UsageError(
      `There is no API key, so anyone who can reach ${quoted(host)} could use this server. ` +
        `Run \`worldmon keys create\`, set ${apiKeys.name}, or add --allow-anonymous-read.`,
    );
  }

  /** Guards operator endpoints: once there are keys, they need one that is not tied to a web page. */
  requireKey({ keyId }: Caller, what: string): void {
    if (!this.keysAreOn) return;
    const key = this.keyring.byId(keyId ?? "")?.stored;
    if (!key) throw new ApiError("unauthenticated", `${what} needs an API key. ${HOW_TO_SEND_A_KEY}`);
    if (key.origins || !key.scopes.includes("read"))
      throw new ApiError("insufficient_scope", `${what} needs a key with the read scope and no origins.`);
  }

  /** Lets the calling page read the reply, if its origin may call at all. False when it may not. */
  shareWithOrigin(exchange: Exchange): boolean {
    const { headers } = exchange.request;
    const { origin } = headers;
    if (origin === undefined) return true;
    const isAllowed = this.#isForEveryKey(origin, headers) || this.keyring.origins.has(origin);
    if (isAllowed) shareWith(origin, exchange);
    return isAllowed;
  }

  /** All that a preflight must pass, and the first step for any other request. */
  async checkOrigin(exchange: Exchange): Promise<void> {
    await this.keyring.refresh();
    this.#checkOrigin(exchange);
  }

  async admit(exchange: Exchange): Promise<Caller> {
    const { request } = exchange;
    const sent = keyIn(request.headers);
    const connection = connectionOf(request);
    await this.keyring.refresh();
    const key = sent === undefined ? undefined : await this.#keyOf(sent, connection);
    this.#checkOrigin(exchange);
    const error = this.#keyError(sent, key);
    if (error) {
      await new HttpCaller(this, exchange, connection.accountOf(request, this.#addresses)).charge(BAD_KEYS);
      throw new ApiError("unauthenticated", error);
    }
    this.#checkOriginOfKey(request.headers, key);
    const account = key?.identity.id ?? connection.accountOf(request, this.#addresses);
    const caller = new HttpCaller(this, exchange, account, key);
    await caller.charge(REQUESTS);
    return caller;
  }

  async #keyOf(sent: string, connection: Connection): Promise<KnownKey | undefined> {
    const key = this.keyring.byId(connection.idOf(sent) ?? "") ?? (await this.keyring.find(sent));
    if (key) connection.remember(sent, key.id);
    return key;
  }

  #keyError(sent: string | undefined, key: KnownKey | undefined): string | undefined {
    if (!this.keysAreOn) return undefined;
    if (sent === undefined) return this.#allowsAnonymous ? undefined : `An API key is needed. ${HOW_TO_SEND_A_KEY}`;
    if (!key) return "The API key is not known.";
    const state = stateOf(key.stored, this.deps.clock.now());
    return state === "active" ? undefined : `The API key is ${state}.`;
  }

  #checkOrigin(exchange: Exchange): void {
    const { headers } = exchange.request;
    // Any site can point a name of its own at 127.0.0.1, so an open server answers only to loopback names.
    if (this.#isOpenOnLoopback && !isLoopbackHost(hostIn(headers))) {
      const message = "This server has no API key, so it is open on loopback only: call it as localhost or 127.0.0.1.";
      throw new ApiError("host_not_allowed", message);
    }
    if (!this.shareWithOrigin(exchange)) throw originRefusal(headers.origin ?? "");
  }

  #checkOriginOfKey(headers: IncomingHttpHeaders, key: KnownKey | undefined): void {
    const { origin, referer } = headers;
    if (!key?.origins) {
      if (origin !== undefined && !this.#isForEveryKey(origin, headers)) throw originRefusal(origin);
      return;
    }
    // A browser sends no Origin when a page reads from its own server.
    const page = origin ?? (referer && URL.canParse(referer) ? new URL(referer).origin : "");
    if (!key.origins.has(page))
      throw new ApiError("origin_not_allowed", "This API key works only from the web pages that it was made for.");
  }

  #isForEveryKey(origin: string, headers: IncomingHttpHeaders): boolean {
    if (this.#origins.has(origin)) return true;
    const host = hostOfOrigin(origin);
    return !!host && (host === hostIn(headers).toLowerCase() || (this.#isOpenOnLoopback && isLoopbackHost(host)));
  }
}

function hostIn(headers: IncomingHttpHeaders): string {
  return String(headers.host ?? headers[":authority"] ?? "");
}

function keyIn(headers: IncomingHttpHeaders): string | undefined {
  return headers["x-api-key"]?.toString() || /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
}

function originRefusal(origin: string): ApiError {
  return new ApiError("origin_not_allowed", `The origin ${quoted(origin)} is not in ${allowedOrigins.name}.`);
}
