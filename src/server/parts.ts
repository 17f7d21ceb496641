import type { IncomingMessage, ServerResponse } from "node:http";
import type { Caller } from "../api/caller.js";
import type { Operation } from "../api/operation.js";
import type { Pipeline } from "../api/pipeline.js";
import type { Clock } from "../base/clock.js";
import type { Log } from "../base/log.js";
import type { Settings } from "../base/settings.js";
import type { Timing } from "../base/timing.js";
import type { DeliveryRuntime } from "../delivery/runtime.js";
import type { Feeds } from "../feeds/feeds.js";
import type { IngestionRuntime } from "../ingest/runtime.js";
import type { Store } from "../store/store.js";
import type { Upstream } from "../upstream/upstream.js";
import type { Authenticator } from "./access/authenticator.js";
import type { Bodies } from "./http/body.js";
import type { RequestMetrics } from "./http/request-metrics.js";
import type { Role } from "./role.js";

/** What the router is given. Each protocol and resource picks the parts that it uses. */
export interface ServerParts {
  readonly role?: Role | undefined;
  readonly clock: Clock;
  readonly settings: Settings;
  readonly timing: Timing;
  readonly log: Log;
  readonly store: Store;
  readonly feeds: Feeds;
  readonly operations: readonly Operation[];
  readonly pipeline: Pipeline;
  readonly authenticator: Authenticator;
  readonly bodies: Bodies;
  readonly upstream: Pick<Upstream, "calls">;
  readonly ingestion: Pick<IngestionRuntime, "metrics" | "lags">;
  readonly delivery: Pick<DeliveryRuntime, "attempts" | "failures">;
  readonly requestMetrics: RequestMetrics;
  onClose(stop: () => void): void;
}

/** One request and its response. Under HTTP/2 they are Node's compatibility types. */
export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly path: string;
  /** Without the question mark. */
  readonly query: string;
  readonly requestId: string;
  /** Response headers collected so far, as alternating names and values. */
  readonly headers: string[];
}

/** Something served beside the operations, such as a probe or a page. */
export interface Resource {
  /** A path that ends in `*` takes everything that starts with the rest. */
  readonly paths: readonly string[];
  /** Default GET and HEAD. */
  readonly methods?: readonly string[];
  /** It holds no data, so it needs no key, answers under any Host and is not rate limited. */
  readonly open?: boolean;
  /** Runs on the first request, so that heavy modules can be imported here. */
  create(parts: ServerParts): Serve | Promise<Serve>;
}

export type Serve = (exchange: Exchange, caller: Caller) => void | Promise<void>;
