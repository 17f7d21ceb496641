import type { WorldmonError } from "./errors.js";

export interface ClientOptions {
  /** The server's address, such as `http://127.0.0.1:8787`. It may have a path. In a browser, `""` is the page's origin. */
  baseUrl: string;
  /** Sent as `X-API-Key`. */
  apiKey?: string | undefined;
  /** Sent with every request. */
  headers?: Record<string, string> | undefined;
  /** How often a read is tried again after a 429 or a 503. Default 2. */
  retries?: number | undefined;
  /** Replaces the global `fetch`, to add logging, a proxy or a cache mode. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
}

export interface CallOptions {
  /** Stops the call, and any wait between tries. */
  signal?: AbortSignal | undefined;
  /** Sent with this request, over the client's own. */
  headers?: Record<string, string> | undefined;
}

export interface WatchOptions extends CallOptions {
  /**
   * Hears of trouble that the watch outlives. The next good reply is then given even if it has not changed.
   * Without it, the first failure since a good reply goes to `console.warn`.
   */
  onError?: ((error: WorldmonError) => void) | undefined;
}

export interface FollowOptions<Reply> extends WatchOptions {
  /** Awaited once the loop has handled all of a page's records. Save `pagination.cursor` here, and read `sources`. */
  onPage?: ((page: Reply) => unknown) | undefined;
}

export interface UrlOptions {
  /** Asks for every page as one file. Only for operations that return a list. */
  format?: "csv" | "ndjson" | "geojson" | "parquet" | undefined;
  /** The list to export, where a reply has several. */
  list?: string | undefined;
}

/** A request may be left out when none of its fields is required. */
export type Arguments<Request, Options> =
  Record<never, never> extends Request ? [request?: Request, options?: Options] : [request: Request, options?: Options];

export type Operation<Request, Reply> = (...call: Arguments<Request, CallOptions>) => Promise<Reply>;

export interface GetOperation<Request, Reply> extends Operation<Request, Reply> {
  /** The address of the request. It never holds the key. */
  url(...call: Arguments<Request, UrlOptions>): string;
  /**
   * The reply now, and again whenever it changes. It reconnects by itself, ends when the signal aborts or the loop
   * is left, and throws only for a refusal that waiting cannot mend, such as a bad request or key.
   */
  watch(...call: Arguments<Request, WatchOptions>): AsyncGenerator<Reply, void>;
}

export interface PagedOperation<Request, Reply> extends GetOperation<Request, Reply> {
  /** Every page, each fetched when the loop asks for it. A page can be short or empty, and has its own `sources`. */
  pages(...call: Arguments<Request, CallOptions>): AsyncGenerator<Reply, void>;
}

export interface ChangeLogOperation<Request, Reply, Item> extends PagedOperation<Request, Reply> {
  /** Each record of the log once, in order, and then each new one. It reconnects as `watch` does, and keeps its place. */
  follow(...call: Arguments<Request, FollowOptions<Reply>>): AsyncGenerator<Item, void>;
}

export interface Route {
  readonly verb: string;
  readonly path: string;
  /** It changes nothing, so it can be sent again. */
  readonly isRead: boolean;
  /** For a change log, the reply's list of records. */
  readonly logList?: string;
}

export type Fields = Readonly<Record<string, unknown>>;
