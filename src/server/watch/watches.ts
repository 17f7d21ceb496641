import { LRUCache } from "lru-cache";
import { accountOf, type Caller } from "../../api/caller.js";
import { bindQuery } from "../../api/json/binding.js";
import { isPerCaller, type Operation } from "../../api/operation.js";
import { applyRules } from "../../api/rules.js";
import { ApiError } from "../../base/errors.js";
import { Slice } from "../../base/slices.js";
import { SECOND_MS } from "../../base/time.js";
import { FairQueue } from "../access/fair-queue.js";
import { holdWhileAdmitted } from "../access/long-response.js";
import { Slots } from "../access/slots.js";
import type { Exchange, ServerParts } from "../parts.js";
import { errorEvent, HEARTBEAT, type ServerEvent, TICKS_PER_HEARTBEAT } from "./events.js";
import { LogStream } from "./log-stream.js";
import { drained, push, sendIfChanged, Topic, type TopicParts, type Watcher } from "./topic.js";
import { Updates } from "./updates.js";

const MAX_WATCHERS = 5000;
const MAX_WATCHED_QUERIES = 500;
const KEPT_EVENT_BYTES = 16 * 2 ** 20;
const REVOKED = new ApiError("unauthenticated", "The API key is no longer valid.");

export type WatchParts = TopicParts & Pick<ServerParts, "timing" | "onClose">;

interface Watched {
  readonly topic: Topic;
  readonly updates: Updates;
  /** The query counts against the caller who was first to watch it. */
  readonly releaseQuery: () => void;
  subscribers: number;
}

/** Serves any GET as server-sent events: the reply now, and again whenever it changes. */
export class Watches {
  readonly #watcherSlots = new Slots(MAX_WATCHERS);
  readonly #querySlots = new Slots(MAX_WATCHED_QUERIES);
  readonly #watched = new Map<string, Watched>();
  readonly #logStreams = new Set<LogStream>();
  readonly #queue = new FairQueue();
  readonly #events = new LRUCache<string, ServerEvent>({
    maxSize: KEPT_EVENT_BYTES,
    sizeCalculation: ({ bytes }) => bytes.length,
  });
  #ticks = 0;
  #ticker: NodeJS.Timeout | undefined;
  #isChecking = false;

  constructor(private readonly parts: WatchParts) {
    parts.onClose(() => {
      for (const stream of this.#logStreams) stream.end();
      for (const { topic } of this.#watched.values()) {
        for (const { response } of topic.watchers) response.end();
        topic.watchers.clear();
      }
    });
  }

  async serve(operation: Operation, exchange: Exchange, caller: Caller): Promise<void> {
    const { request, response, query } = exchange;
    // A client that left while it was being admitted will never be heard closing.
    if (request.socket.destroyed) return;
    if (operation.onChange) return this.#serveLog(operation, exchange, caller);
    const watcher: Watcher = { response, caller, lastId: request.headers["last-event-id"]?.toString() };
    const { topic, release } = this.#subscribe(operation, query, caller);
    let isGone = false;
    holdWhileAdmitted(response, caller, this.parts.timing, {
      release() {
        isGone = true;
        topic.watchers.delete(watcher);
        release();
      },
      onRevoked() {
        if (!response.headersSent || response.writableEnded) return;
        sendIfChanged(watcher, errorEvent(REVOKED));
        response.end();
      },
    });
    const start = (event: ServerEvent | undefined): void => {
      if (!event || isGone) throw REVOKED;
      startStream(watcher);
      if (request.method === "HEAD") return void response.end();
      response.write(HEARTBEAT);
      sendIfChanged(watcher, event);
      topic.watchers.add(watcher);
    };
    const kept = await topic.kept();
    if (kept) return start(kept);
    await this.#queue.run(accountOf(caller), async () => {
      start(isGone ? undefined : ((await topic.kept()) ?? (await topic.evaluate(caller))));
      await drained(watcher);
    });
  }

  async #serveLog(operation: Operation, exchange: Exchange, caller: Caller): Promise<void> {
    const { request, response } = exchange;
    const releaseWatcher = this.#watcherSlots.take(accountOf(caller));
    if (!releaseWatcher) throw tooManyWatchers();
    const stream = new LogStream(this.parts, this.#queue, operation, exchange, caller);
    this.#logStreams.add(stream);
    holdWhileAdmitted(response, caller, this.parts.timing, {
      release: () => {
        releaseWatcher();
        this.#logStreams.delete(stream);
      },
      onRevoked: () => stream.end(REVOKED),
    });
    await stream.open(() => {
      startStream(exchange);
      if (request.method === "HEAD" || stream.isEnded) stream.end();
      else response.write(HEARTBEAT);
    });
  }

  #subscribe(operation: Operation, query: string, caller: Caller): { topic: Topic; release(): void } {
    const parameters = new URLSearchParams([...new URLSearchParams(query)].filter(([name]) => !name.startsWith("_")));
    parameters.sort();
    const key = `${operation.route.path}?${parameters} ${isShared(operation, parameters, caller) ? "" : caller.identity.id}`;
    const releaseWatcher = this.#watcherSlots.take(accountOf(caller));
    const watched = releaseWatcher && (this.#watched.get(key) ?? this.#add(key, operation, parameters, caller));
    if (!releaseWatcher || !watched) {
      releaseWatcher?.();
      throw tooManyWatchers();
    }
    watched.subscribers++;
    return {
      topic: watched.topic,
      release: () => {
        releaseWatcher();
        if (--watched.subscribers > 0) return;
        watched.releaseQuery();
        this.#watched.delete(key);
        if (this.#watched.size === 0) clearInterval(this.#ticker);
      },
    };
  }

  #add(key: string, operation: Operation, parameters: URLSearchParams, caller: Caller): Watched | undefined {
    const releaseQuery = this.#querySlots.take(accountOf(caller));
    if (!releaseQuery) return undefined;
    if (this.#watched.size === 0) this.#ticker = setInterval(() => this.#tick(), this.parts.timing.watchTickMs).unref();
    const topic = new Topic(this.parts, this.#events, operation, parameters);
    const updates = new Updates(this.parts, this.#queue, operation, topic);
    const watched = { topic, updates, releaseQuery, subscribers: 0 };
    this.#watched.set(key, watched);
    return watched;
  }

  async #tick(): Promise<void> {
    if (++this.#ticks % TICKS_PER_HEARTBEAT === 0)
      for (const { topic } of this.#watched.values()) for (const watcher of topic.watchers) push(watcher, HEARTBEAT);
    if (this.#isChecking) return;
    this.#isChecking = true;
    const slice = new Slice();
    for (const { updates } of this.#watched.values()) {
      await updates.queueIfDue();
      if (slice.spent()) await slice.next();
    }
    this.#isChecking = false;
  }
}

function tooManyWatchers(): ApiError {
  const message = `This server holds at most ${MAX_WATCHERS} watchers of ${MAX_WATCHED_QUERIES} different queries, and your share of them is in use. Poll with If-None-Match, or try later.`;
  return new ApiError("too_many_watchers", message, 30 * SECOND_MS);
}

function startStream({ response }: Pick<Watcher, "response">): void {
  response.writeHead(200, {
    "content-type": "text/event-stream; charset=utf-8",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
    // Tells nginx not to hold events back.
    "x-accel-buffering": "no",
  });
}

function isShared(operation: Operation, parameters: URLSearchParams, { identity }: Caller): boolean {
  try {
    const request = bindQuery(operation.method.input, parameters);
    applyRules(operation.method.input, request);
    return !isPerCaller(operation, request, identity);
  } catch {
    // The topic's first evaluation reports the error.
    return false;
  }
}
