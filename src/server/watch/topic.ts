import type { ServerResponse } from "node:http";
import type { Caller } from "../../api/caller.js";
import { bindQuery } from "../../api/json/binding.js";
import type { Operation } from "../../api/operation.js";
import type { ApiError } from "../../base/errors.js";
import { SECOND_MS } from "../../base/time.js";
import type { ServerParts } from "../parts.js";
import { errorEvent, replyEvent, type ServerEvent } from "./events.js";

export type TopicParts = Pick<ServerParts, "pipeline" | "feeds" | "clock">;

export interface Watcher {
  readonly response: ServerResponse;
  readonly caller: Caller;
  lastId: string | undefined;
}

// Answers also change with no fetch: a snapshot turns stale, a range moves on, a baseline is written.
const REEVALUATE_AFTER_MS = 5 * SECOND_MS;

/** One query and all who watch it. They share each evaluation. */
export class Topic {
  readonly watchers = new Set<Watcher>();
  #latest: { event: ServerEvent; generation: number; atMs: number } | undefined;
  #evaluation: Promise<ServerEvent> | undefined;

  constructor(
    private readonly parts: TopicParts,
    private readonly operation: Operation,
    private readonly parameters: URLSearchParams,
  ) {}

  /** What a watcher should have now. Throws what is the caller's own fault: a bad request, or a spent allowance. */
  async current(caller: Caller): Promise<ServerEvent> {
    const { feeds, clock } = this.parts;
    const latest = this.#latest;
    if (latest?.generation === feeds.generation && clock.now() - latest.atMs < REEVALUATE_AFTER_MS) return latest.event;
    this.#evaluation ??= this.#evaluate(caller).finally(() => {
      this.#evaluation = undefined;
    });
    return this.#evaluation;
  }

  async update(): Promise<void> {
    const [first] = this.watchers;
    if (!first || this.#evaluation) return;
    // Rotate the watchers, so that each one's rate limit pays for fetches in turn.
    this.watchers.delete(first);
    this.watchers.add(first);
    const event = await this.current(first.caller).catch(() => undefined);
    if (event) for (const watcher of this.watchers) sendIfChanged(watcher, event);
  }

  async #evaluate(caller: Caller): Promise<ServerEvent> {
    const { pipeline, feeds, clock } = this.parts;
    const { input, output } = this.operation.method;
    const began = { generation: feeds.generation, atMs: clock.now() };
    const event = await pipeline
      .answer(this.operation, () => bindQuery(input, this.parameters), caller)
      .then(({ reply }) => replyEvent(output, reply))
      .catch((error: unknown) => this.#eventFor(pipeline.toPublicError(error)));
    this.#latest = { event, ...began };
    return event;
  }

  #eventFor(error: ApiError): ServerEvent {
    // Notify watchers when their request stops being valid, as when its cursor expires.
    if (error.status >= 500 || (error.status === 400 && this.watchers.size > 0)) return errorEvent(error);
    throw error;
  }
}

export function sendIfChanged(watcher: Watcher, event: ServerEvent): void {
  if (watcher.lastId === event.id) return;
  watcher.lastId = event.id;
  push(watcher, event.bytes);
}

/** A watcher that has not taken the last event by the time of the next is dropped. It can reconnect. */
export function push({ response }: Watcher, bytes: Buffer): void {
  if (response.writableEnded) return;
  if (response.writableLength > response.writableHighWaterMark) response.destroy();
  else response.write(bytes);
}
