import { Counter } from "prom-client";
import { RestartingThread, type ThreadData, writeLogLine } from "../base/thread.js";
import type { Timing } from "../base/timing.js";
import type { Outbox } from "../store/outbox.js";
import type { AttemptCount, Sender, SenderParts } from "./sender.js";

export type DeliveryThreadData = ThreadData & Pick<SenderParts, "providerNames">;
export type DeliveryThreadMessage = { logLine: string } | { attempt: AttemptCount };

export const pollMsOf = ({ watchTickMs }: Timing): number => watchTickMs / 4;

/** One app's delivery of alerts. The sender, and its thread, are loaded when the first message falls due. */
export class DeliveryRuntime {
  readonly attempts = new Counter({
    name: "worldmon_delivery_attempts_total",
    help: "Attempts to deliver a message, by how they ended.",
    labelNames: ["channel", "outcome"],
    registers: [],
  });
  readonly failures = new Counter({
    name: "worldmon_delivery_failures_total",
    help: "Messages that were given up.",
    labelNames: ["channel"],
    registers: [],
  });
  #sender: Promise<Sender> | undefined;
  #thread: RestartingThread<DeliveryThreadMessage> | undefined;
  #ticker: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** There is no outbox when the store keeps no history. */
  constructor(
    private readonly parts: Omit<SenderParts, "outbox" | "count">,
    private readonly outbox: Outbox | undefined,
  ) {}

  /** Delivers in a worker thread, or without `thread` in this one. */
  start(thread?: ThreadData): void {
    const { outbox, parts } = this;
    if (!outbox) return;
    const tick = async (): Promise<void> => {
      // A store that fails is asked again at the next tick.
      const isNeeded = this.#sender || (await outbox.dueChannels(parts.clock.now()).catch(() => [])).length > 0;
      if (!isNeeded || this.#isClosed) return;
      if (thread) this.#startThread(thread);
      else (await this.#senderHere(outbox)).poll();
    };
    this.#ticker ??= setInterval(tick, pollMsOf(parts.timing)).unref();
  }

  /** For a clock that jumps: sends what is due from this thread, and waits for it. */
  async runDue(): Promise<void> {
    const sender = this.outbox && (await this.#senderHere(this.outbox));
    sender?.poll();
    await sender?.idle();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#ticker);
    await Promise.all([this.#thread?.stop(), (await this.#sender)?.stop()]);
  }

  #senderHere(outbox: Outbox): Promise<Sender> {
    const parts: SenderParts = { ...this.parts, outbox, count: (attempt) => this.#count(attempt) };
    this.#sender ??= import("./sender.js").then(({ Sender }) => new Sender(parts));
    return this.#sender;
  }

  #startThread(thread: ThreadData): void {
    const { log, providerNames } = this.parts;
    const data: DeliveryThreadData = { ...thread, providerNames };
    clearInterval(this.#ticker);
    this.#thread ??= new RestartingThread({
      name: "delivery",
      entry: "delivery-thread",
      data,
      log,
      onMessage: (message) =>
        "logLine" in message ? writeLogLine(log, message.logLine) : this.#count(message.attempt),
    });
  }

  #count({ channel, outcome, isGivenUp }: AttemptCount): void {
    this.attempts.inc({ channel, outcome });
    if (isGivenUp) this.failures.inc({ channel });
  }
}
