import type { IncomingMessage, ServerResponse } from "node:http";
import type { Caller } from "../api/caller.js";
import type { Operation } from "../api/operation.js";
import type { Pipeline } from "../api/pipeline.js";
import type { Deps } from "../request/domain.js";
import type { Upstream } from "../upstream/upstream.js";
import type { Authenticator } from "./access/authenticator.js";
import type { Traffic } from "./http/request-metrics.js";

export interface ServerParts extends Deps {
  readonly operations: readonly Operation[];
  readonly pipeline: Pipeline;
  readonly authenticator: Authenticator;
  readonly upstream: Upstream;
  readonly traffic: Traffic;
}

/** One request and its response. Under HTTP/2 they are Node's look-alikes of these types. */
export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly path: string;
  /** Without the question mark. */
  readonly query: string;
  readonly requestId: string;
  /** Names and values, in turn, that the gate has for the reply. They are set on it before any handler runs. */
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
