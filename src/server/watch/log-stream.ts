import type { ServerResponse } from "node:http";
import { Role } from "../../../gen/worldmon/core/v1/options_pb.js";
import type { PaginationResponse, Source } from "../../../gen/worldmon/core/v1/types_pb.js";
import { accountOf, type Caller } from "../../api/caller.js";
import { chooseList, rowsOf } from "../../api/exports/lists.js";
import { statesOf } from "../../api/exports/provenance.js";
import { type Fields, fieldInRole } from "../../api/fields.js";
import { bindQuery } from "../../api/json/binding.js";
import { encodeReply } from "../../api/json/wire.js";
import type { Operation } from "../../api/operation.js";
import type { ApiError } from "../../base/errors.js";
import type { FairQueue } from "../access/fair-queue.js";
import type { Exchange, ServerParts } from "../parts.js";
import { HEARTBEAT, TICKS_PER_HEARTBEAT } from "./events.js";
import { drained } from "./topic.js";

/** A reader that takes nothing for this many heartbeats is dropped. It can resume where it was. */
const STALLED_AFTER_HEARTBEATS = 4;

/** One watcher of a change log. It is sent each page once, as fast as it reads, with the page's cursor as the event's id. */
export class LogStream {
  readonly #response: ServerResponse;
  readonly #parameters: URLSearchParams;
  #cursor: string | undefined;
  /** The sources' states in the last event; undefined after an error. */
  #states: string | undefined;
  #isDue = false;
  #isEnded = false;
  #wake = (): void => undefined;
  #stalledHeartbeats = 0;

  constructor(
    private readonly parts: Pick<ServerParts, "pipeline" | "timing">,
    private readonly queue: FairQueue,
    private readonly operation: Operation,
    { request, response, query }: Exchange,
    private readonly caller: Caller,
  ) {
    this.#response = response;
    this.#parameters = new URLSearchParams(query);
    this.#cursor = request.headers["last-event-id"]?.toString() || undefined;
  }

  get isEnded(): boolean {
    return this.#isEnded;
  }

  /** Resolves once the first page is read and `start` has sent the headers. Until then a failure is an ordinary error. */
  async open(start: () => void): Promise<void> {
    // Listening begins before the first read, so that no change can fall between them.
    const stopListening = this.operation.onChange?.(() => this.#readSoon());
    const heartbeats = setInterval(
      () => this.#heartbeat(),
      TICKS_PER_HEARTBEAT * this.parts.timing.watchTickMs,
    ).unref();
    this.#response.once("close", () => {
      stopListening?.();
      clearInterval(heartbeats);
      this.#stop();
    });
    const first = await this.#read();
    start();
    void this.#follow(first);
  }

  end(error?: ApiError): void {
    if (this.#response.headersSent) {
      if (error) this.#sendError(error);
      if (!this.#response.writableEnded) this.#response.end();
    }
    this.#stop();
  }

  async #follow(first: Fields): Promise<void> {
    let hasMore = this.#send(first);
    for (;;) {
      await drained({ response: this.#response });
      this.#stalledHeartbeats = 0;
      if (!hasMore) await this.#due();
      if (this.#isEnded) return;
      try {
        if (!hasMore) await this.caller.authorizeUpdate?.(this.operation);
        hasMore = this.#send(await this.#read());
      } catch (cause) {
        const error = this.parts.pipeline.toPublicError(cause);
        if (error.status < 500 && error.status !== 429) return this.end(error);
        this.#sendError(error);
        hasMore = false;
      }
    }
  }

  #read(): Promise<Fields> {
    const { operation, caller } = this;
    const { input } = operation.method;
    const bind = (): Fields => {
      const request = bindQuery(input, this.#parameters);
      const field = fieldInRole(input, Role.CURSOR);
      if (field && this.#cursor) request[field.localName] = this.#cursor;
      return request;
    };
    return this.queue.run(accountOf(caller), async () => {
      this.#isDue = false;
      return this.#isEnded ? {} : (await this.parts.pipeline.answer(operation, bind, caller)).reply;
    });
  }

  /** A page with no records is sent only when a source's state has changed. True when another page follows. */
  #send(reply: Fields): boolean {
    if (this.#isEnded) return false;
    const { output } = this.operation.method;
    const { cursor, hasMore } = reply.pagination as PaginationResponse;
    const states = statesOf(reply.sources as Source[]);
    if (states !== this.#states || rowsOf(chooseList(output, undefined), reply).length > 0)
      this.#write(`id: ${cursor}\nevent: reply\ndata: ${encodeReply(output, reply)}\n\n`);
    [this.#cursor, this.#states] = [cursor, states];
    return hasMore;
  }

  /** It has no id, so that a client which reconnects still sends its cursor. */
  #sendError({ code, message }: ApiError): void {
    this.#states = undefined;
    this.#write(`event: error\ndata: ${JSON.stringify({ error: code, message })}\n\n`);
  }

  /** It also reads again, as a source's state changes without a change in the log. */
  #heartbeat(): void {
    const response = this.#response;
    if (!response.headersSent) return;
    if (response.writableLength <= response.writableHighWaterMark) this.#write(HEARTBEAT);
    else if (++this.#stalledHeartbeats >= STALLED_AFTER_HEARTBEATS) response.destroy();
    this.#readSoon();
  }

  #write(text: string | Buffer): void {
    if (!this.#isEnded && !this.#response.writableEnded) this.#response.write(text);
  }

  #readSoon(): void {
    this.#isDue = true;
    this.#wake();
  }

  #stop(): void {
    this.#isEnded = true;
    this.#wake();
  }

  async #due(): Promise<void> {
    if (this.#isDue || this.#isEnded) return;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
  }
}
