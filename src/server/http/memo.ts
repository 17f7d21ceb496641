import type { Clock } from "../../base/clock.js";
import { SECOND_MS } from "../../base/time.js";
import type { Feeds } from "../../feeds/feeds.js";
import type { Representation } from "./respond.js";

const MAX_BYTES = 4 * 2 ** 20;
const ENTRY_BYTES = 1024;

/** Finished replies by URL, for at most a second and only while no feed has changed. */
export class ReplyMemo {
  #replies = new Map<string, Representation>();
  #bytes = 0;
  #sinceMs = 0;
  #generation = -1;

  constructor(
    private readonly feeds: Feeds,
    private readonly clock: Clock,
  ) {}

  get(url: string): Representation | undefined {
    const nowMs = this.clock.now();
    if (this.feeds.generation !== this.#generation || Math.abs(nowMs - this.#sinceMs) >= SECOND_MS) {
      this.#replies = new Map();
      this.#bytes = 0;
      this.#sinceMs = nowMs;
      this.#generation = this.feeds.generation;
    }
    return this.#replies.get(url);
  }

  /** `generation` is that of the feeds when work on the reply began. */
  set(url: string, reply: Representation, generation: number): void {
    if (generation !== this.#generation || this.#bytes > MAX_BYTES) return;
    this.#bytes += ENTRY_BYTES + url.length + reply.length;
    this.#replies.set(url, reply);
  }
}
