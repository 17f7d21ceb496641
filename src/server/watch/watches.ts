import type { Caller } from "../../api/caller.js";
import { bindQuery } from "../../api/json/binding.js";
import { isPerCaller, type Operation } from "../../api/operation.js";
import { applyRules } from "../../api/rules.js";
import { ApiError } from "../../base/errors.js";
import { SECOND_MS } from "../../base/time.js";
import type { Exchange, ServerParts } from "../parts.js";
import { errorEvent, HEARTBEAT } from "./events.js";
import { push, sendIfChanged, Topic, type TopicParts, type Watcher } from "./topic.js";

const MAX_WATCHERS = 5000;
export const MAX_WATCHED_QUERIES = 500;
const TICKS_PER_HEARTBEAT = 15;

export type WatchParts = TopicParts & Pick<ServerParts, "timing" | "onClose">;

/** Serves any GET as server-sent events: the reply now, and again whenever it changes. */
export class Watches {
  readonly #topics = new Map<string, { topic: Topic; subscribers: number }>();
  #subscribers = 0;
  #ticks = 0;
  #ticker: NodeJS.Timeout | undefined;

  constructor(private readonly parts: WatchParts) {
    parts.onClose(() => {
      for (const { topic } of this.#topics.values()) for (const { response } of topic.watchers) response.end();
    });
  }

  async serve(operation: Operation, { request, response, query }: Exchange, caller: Caller): Promise<void> {
    // A client that left while it was being admitted will never be heard closing.
    if (request.socket.destroyed) return;
    const watcher: Watcher = { response, caller, lastId: request.headers["last-event-id"]?.toString() };
    const { topic, release } = this.#subscribe(operation, query, caller);
    let isGone = false;
    response.once("close", () => {
      isGone = true;
      topic.watchers.delete(watcher);
      release();
    });
    const event = await topic.current(caller);
    if (isGone) return;
    response.writeHead(200, {
      "content-type": "text/event-stream; charset=utf-8",
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
      // Tells nginx not to hold events back.
      "x-accel-buffering": "no",
    });
    if (request.method === "HEAD") return void response.end();
    response.write(HEARTBEAT);
    sendIfChanged(watcher, event);
    topic.watchers.add(watcher);
  }

  #subscribe(operation: Operation, query: string, caller: Caller): { topic: Topic; release(): void } {
    const parameters = new URLSearchParams([...new URLSearchParams(query)].filter(([name]) => !name.startsWith("_")));
    parameters.sort();
    const key = `${operation.route.path}?${parameters} ${isShared(operation, parameters) ? "" : caller.identity.id}`;
    const known = this.#topics.get(key);
    if (this.#subscribers >= MAX_WATCHERS || (!known && this.#topics.size >= MAX_WATCHED_QUERIES)) {
      const message = `This server holds at most ${MAX_WATCHERS} watchers of ${MAX_WATCHED_QUERIES} different queries. Poll with If-None-Match, or try later.`;
      throw new ApiError("too_many_watchers", message, 30 * SECOND_MS);
    }
    const entry = known ?? { topic: new Topic(this.parts, operation, parameters), subscribers: 0 };
    this.#topics.set(key, entry);
    entry.subscribers++;
    if (this.#subscribers++ === 0)
      this.#ticker = setInterval(() => this.#tick(), this.parts.timing.watchTickMs).unref();
    return {
      topic: entry.topic,
      release: () => {
        if (--entry.subscribers === 0) this.#topics.delete(key);
        if (--this.#subscribers === 0) clearInterval(this.#ticker);
      },
    };
  }

  #tick(): void {
    const sendsHeartbeat = ++this.#ticks % TICKS_PER_HEARTBEAT === 0;
    for (const { topic } of this.#topics.values()) {
      void Promise.all([...topic.watchers].map((watcher) => check(topic, watcher, sendsHeartbeat))).then(() =>
        topic.update(),
      );
    }
  }
}

function isShared(operation: Operation, parameters: URLSearchParams): boolean {
  try {
    const request = bindQuery(operation.method.input, parameters);
    applyRules(operation.method.input, request);
    return !isPerCaller(operation, request);
  } catch {
    // The topic's first evaluation reports the error.
    return false;
  }
}

async function check(topic: Topic, watcher: Watcher, sendsHeartbeat: boolean): Promise<void> {
  if (await watcher.caller.isStillAdmitted().catch(() => false)) {
    if (sendsHeartbeat) push(watcher, HEARTBEAT);
    return;
  }
  topic.watchers.delete(watcher);
  sendIfChanged(watcher, errorEvent(new ApiError("unauthenticated", "The API key is no longer valid.")));
  watcher.response.end();
}
