import type { ServerResponse } from "node:http";
import type { LRUCache } from "lru-cache";
import type { Caller } from "../../api/caller.js";
import { bindQuery } from "../../api/json/binding.js";
import type { Operation } from "../../api/operation.js";
import { MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { Inputs } from "../../request/inputs.js";
import type { ServerParts } from "../parts.js";
import { errorEvent, replyEvent, type ServerEvent } from "./events.js";

export type TopicParts = Pick<ServerParts, "pipeline" | "clock">;

export interface Watcher {
  readonly response: ServerResponse;
  readonly caller: Caller;
  lastId: string | undefined;
}

// The time is an input too: a range moves on, and a forecast passes.
const MAX_AGE_MS = MINUTE_MS;
const MAX_AGE_WITHOUT_INPUTS_MS = 5 * SECOND_MS;

/** One query and all who watch it. They share each evaluation. */
export class Topic {
  readonly watchers = new Set<Watcher>();
  #latest: { id: string; inputs: Inputs; atMs: number } | undefined;
  #evaluation: Promise<ServerEvent> | undefined;

  /** `events` holds recent events by id, for watchers who join. */
  constructor(
    private readonly parts: TopicParts,
    private readonly events: LRUCache<string, ServerEvent>,
    private readonly operation: Operation,
    private readonly parameters: URLSearchParams,
  ) {}

  /** The id of the latest event, unless something that it was computed from has changed. */
  async currentId(): Promise<string | undefined> {
    if (!this.#latest) return undefined;
    const { id, inputs, atMs } = this.#latest;
    const isOld = Math.abs(this.parts.clock.now() - atMs) >= (inputs.isEmpty ? MAX_AGE_WITHOUT_INPUTS_MS : MAX_AGE_MS);
    return isOld || (await inputs.haveChanged()) ? undefined : id;
  }

  /** The current event, if it needs no evaluation. */
  async kept(): Promise<ServerEvent | undefined> {
    return this.events.get((await this.currentId()) ?? "");
  }

  /**
   * Evaluates the query and tells its watchers, unless that is under way. `pay` is called first, and may refuse.
   * Throws what is the caller's own fault: a bad request, or a spent allowance.
   */
  async evaluate(caller: Caller, pay?: () => Promise<void> | undefined): Promise<ServerEvent> {
    while (this.#evaluation) {
      // Another caller's refusal is not this one's.
      const event = await this.#evaluation.catch(() => undefined);
      if (event) return event;
    }
    this.#evaluation = this.#compute(caller, pay).finally(() => {
      this.#evaluation = undefined;
    });
    return this.#evaluation;
  }

  async #compute(caller: Caller, pay?: () => Promise<void> | undefined): Promise<ServerEvent> {
    await pay?.();
    const { pipeline, clock } = this.parts;
    const { input, output } = this.operation.method;
    const inputs = new Inputs();
    const atMs = clock.now();
    const event = await pipeline
      .answer(this.operation, () => bindQuery(input, this.parameters), caller, inputs)
      .then(({ reply }) => replyEvent(output, reply))
      .catch((cause: unknown) => {
        const error = pipeline.toPublicError(cause);
        if (error.status < 500) throw error;
        return errorEvent(error);
      });
    this.#latest = { id: event.id, inputs, atMs };
    this.events.set(event.id, event);
    for (const watcher of this.watchers) sendIfChanged(watcher, event);
    return event;
  }
}

export function sendIfChanged(watcher: Watcher, event: ServerEvent): void {
  if (watcher.lastId === event.id) return;
  watcher.lastId = event.id;
  push(watcher, event.bytes);
}

/** A watcher that has not taken the last event by the time of the next is dropped. It can reconnect. */
export function push({ response }: Pick<Watcher, "response">, bytes: Buffer): void {
  if (response.writableEnded) return;
  if (isBehind(response)) response.destroy();
  else response.write(bytes);
}

/** Resolves when what was pushed has left for the client, or the client has left. */
export async function drained({ response }: Pick<Watcher, "response">): Promise<void> {
  if (!isBehind(response) || response.socket?.destroyed !== false) return;
  await new Promise<void>((resolve) => {
    const done = (): void => {
      response.off("drain", done).off("close", done);
      resolve();
    };
    response.on("drain", done).on("close", done);
  });
}

function isBehind(response: ServerResponse): boolean {
  return response.writableLength > response.writableHighWaterMark;
}
