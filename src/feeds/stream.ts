import type { Settings } from "../base/settings.js";
import type { Failure } from "../upstream/failure.js";
import type { ArchivedState } from "./archived-state.js";
import type { AnyFeed, Loaded } from "./feed.js";

export type Frame<Item> =
  | { kind: "item"; item: Item }
  | { kind: "failure"; failure: Failure }
  /** Understood, but not needed. */
  | { kind: "other" }
  | { kind: "unreadable" };

export interface Reception {
  /** When the last item arrived. Summarise as of then, so that our own outage is not taken for missing items. */
  atMs: number;
  /** Since when items have arrived without a break. */
  sinceMs: number;
  /** Items arrive late, or many frames are unreadable. */
  isDegraded: boolean;
}

/** Collects a stream's items in memory, on the node that holds the connection. */
export interface Aggregator<Item, Value, State> {
  add(item: Item): void;
  /** Returns the same `state` object when it has not changed. */
  summarize(
    reception: Reception,
    state: State,
  ): Promise<Pick<Loaded<Value>, "value" | "note" | "partial"> & { state: State }>;
}

/** What stands in for a stream under --sandbox. */
export interface StreamSample<State> {
  state(nowMs: number): Promise<State>;
  /** The frames since the last call, which is undefined at first. */
  frames(sinceMs: number | undefined, nowMs: number): { text: string; receivedAtMs: number }[];
}

/** A feed that the provider pushes over a WebSocket. The engine owns connection, lease, back-off, health and storage. */
export interface Stream<Item, Value, State> extends Pick<AnyFeed, "id" | "provider" | "needs" | "revision"> {
  readonly url: string;
  /** What messages call one item, such as "position". */
  readonly itemName: string;
  readonly freshForMs: number;
  /** How long after its last item a snapshot may still be served as STALE. */
  readonly keepForMs: number;
  readonly state: ArchivedState<State>;
  /** The frame that is sent when the socket opens. */
  subscription(settings: Settings): string;
  readFrame(text: string, receivedAtMs: number): Frame<Item>;
  /** The provider's own time for an item. It is asked once for each snapshot, not for each item. */
  dataAtMs(item: Item): number | undefined;
  createAggregator(): Aggregator<Item, Value, State>;
  sample(): Promise<{ streamSample: StreamSample<State> }>;
}

export type AnyStream = Stream<unknown, unknown, unknown>;
