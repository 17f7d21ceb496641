import type { DescMessage, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import type { Clock } from "../base/clock.js";
import type { Log } from "../base/log.js";
import type { Setting, Settings } from "../base/settings.js";
import type { Timing } from "../base/timing.js";
import type { Feeds } from "../feeds/feeds.js";
import type { Streams } from "../feeds/streams.js";
import type { Store } from "../store/store.js";
import type { Provider } from "../upstream/provider.js";
import type { Secrets } from "../upstream/secrets.js";
import type { RequestContext } from "./context.js";
import type { Scope } from "./identity.js";
import type { Job } from "./job.js";

export interface Route {
  readonly verb: "GET" | "POST" | "PUT" | "DELETE" | "PATCH";
  readonly path: string;
  readonly aliases: readonly string[];
  readonly cacheTier: "fast" | "medium" | "slow" | "static" | "no-store";
  readonly scope: Scope;
  /** Unset means the default. */
  readonly maxBodyBytes?: number;
  readonly errorsInBody: boolean;
  readonly perCaller: boolean;
}

/** What the plugin writes for each service. */
export interface ServiceRoutes<Service extends DescService = DescService> {
  readonly service: Service;
  readonly domain: string;
  readonly routes: Readonly<Record<string, Route>>;
}

/**
 * What a domain is given once, at start. Creating a domain must be quick: load nothing until it is asked for.
 * The layer above adds `ingestion`, in src/ingest/ingestion.ts.
 */
export interface Deps {
  readonly clock: Clock;
  readonly settings: Settings;
  readonly secrets: Secrets;
  readonly store: Store;
  readonly feeds: Feeds;
  readonly streams: Streams;
  readonly timing: Timing;
  readonly log: Log;
  /** The declarations of all that are served. */
  readonly domains: readonly Domain[];
  /** For a domain that keeps something running. */
  onClose(stop: () => void | Promise<void>): void;
}

/** The request has passed its rules and has its defaults. `sources` is filled in afterwards, from the context. */
export type Handler<Input extends DescMessage = DescMessage, Output extends DescMessage = DescMessage> = (
  request: MessageShape<Input>,
  context: RequestContext,
) => Promise<MessageInitShape<Output>>;

/** One method for each of the service's, so that a missing one does not compile. */
export type Handlers<Service extends DescService> = {
  [Name in keyof Service["method"]]: Handler<Service["method"][Name]["input"], Service["method"][Name]["output"]>;
};

/** The values of one kind of parameter, for `system/get-catalog`. */
export interface Identifiers<Method extends PropertyKey = string> {
  /** Plural, in kebab-case. */
  readonly name: string;
  /** The field, by its proto name, of each method that takes them. */
  readonly parameters: { readonly [Name in Method]?: string };
  /** It has every one of its kind, and not only defaults or suggestions. */
  readonly isComplete: boolean;
  values(): readonly { id: string; name: string }[];
}

interface Implementation<Service extends DescService> {
  /** The providers that each operation may name in its `sources`. */
  readonly providers: { [Name in keyof Service["method"]]: readonly Provider[] };
  /** Settings that the domain reads and that belong to no provider. */
  readonly settings?: readonly Setting[];
  readonly identifiers?: readonly Identifiers<keyof Service["method"]>[];
  /** Work that `serve` repeats in the background. It may run in another thread than the handlers, so share no state. */
  jobs?(deps: Deps): readonly Job[];
  /** For routes with `is_change_log`: calls back soon after the log grows. Returns the function that stops it. */
  onLogChange?(deps: Deps, listener: () => void): () => void;
  create(deps: Deps): Handlers<Service>;
}

export type Domain = ServiceRoutes & Implementation<DescService>;

/** Such as `seismology/list-earthquakes`, from the method's name in TypeScript. */
export function operationName({ domain, routes }: ServiceRoutes, method: string): string {
  return `${domain}/${routes[method]?.path.split("/").at(-1)}`;
}

export function defineDomain<Service extends DescService>(
  routes: ServiceRoutes<Service>,
  implementation: Implementation<NoInfer<Service>>,
): Domain {
  return { ...routes, ...implementation } as unknown as Domain;
}
