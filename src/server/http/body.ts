import type { IncomingMessage } from "node:http";
import { accountOf, type Caller } from "../../api/caller.js";
import { checkJsonSize, type SizeLimits } from "../../api/request-size.js";
import { ApiError, messageOf } from "../../base/errors.js";
import { Throttle } from "../../base/throttle.js";
import { SECOND_MS } from "../../base/time.js";
import type { Timing } from "../../base/timing.js";
import { FairQueue } from "../access/fair-queue.js";
import { Slots } from "../access/slots.js";

const BYTES_IN_FLIGHT = 32 * 2 ** 20;
/** Every body counts as this much at least, which bounds their number. Up to this size, decoding needs no turn. */
const SMALL_BODY_BYTES = 8 * 2 ** 10;
const BYTES_PER_TURN = 2 ** 15;

export interface Body {
  readonly bytes: Buffer;
  /** Counts further bytes, such as the decompressed ones, against the caller's share. Throws a 429 past it. */
  hold(bytes: number): void;
  /** Runs `work` at once for a small body, and otherwise in the caller's turn. */
  decode<Result>(work: () => Result, options?: { isCompressed: boolean }): Promise<Result>;
}

/** Reads the request bodies of every protocol, within limits of size and time, and within each caller's share of memory. */
export class Bodies {
  readonly #slots = new Slots(BYTES_IN_FLIGHT);
  readonly #queue = new FairQueue();
  readonly #reading = new Throttle();

  constructor(private readonly timing: Pick<Timing, "slowClientMs">) {}

  /** The body counts against the caller until `use` ends. */
  async receive<Result>(
    request: IncomingMessage,
    caller: Caller,
    maxBytes: number,
    use: (body: Body) => Promise<Result>,
  ): Promise<Result> {
    const account = accountOf(caller);
    const releases: (() => void)[] = [];
    const hold = (bytes: number): void => {
      const release = this.#slots.take(account, bytes);
      if (release) return void releases.push(release);
      const message = "Your share of the memory for request bodies is in use. Send fewer at once.";
      throw new ApiError("rate_limited", message, SECOND_MS);
    };
    try {
      const pause = (): Promise<void> => this.#reading.pause(request, account);
      const bytes = await readBytes(request, maxBytes, this.timing.slowClientMs, { hold, pause });
      const decode: Body["decode"] = async (work, options) =>
        options?.isCompressed || bytes.length > SMALL_BODY_BYTES ? this.#queue.run(account, work) : work();
      return await use({ bytes, hold, decode });
    } finally {
      for (const release of releases) release();
    }
  }
}

export function requireJson({ headers }: IncomingMessage): void {
  // Requiring this type also makes a browser ask before another site's page can post here.
  if (!/^application\/json\s*(;|$)/i.test(headers["content-type"] ?? ""))
    throw new ApiError("unsupported_media_type", "Send the body with Content-Type: application/json.");
  if ((headers["content-encoding"] ?? "identity") !== "identity")
    throw new ApiError("unsupported_media_type", "Send the body without a Content-Encoding.");
}

export function parseJsonBody(bytes: Uint8Array, limits: SizeLimits): unknown {
  checkJsonSize(bytes, limits);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw new ApiError("invalid_json", `The body is not JSON in UTF-8: ${messageOf(error).slice(0, 160)}`);
  }
}

export function tooLarge(maxBytes: number): ApiError {
  return new ApiError("payload_too_large", `The body is larger than ${maxBytes} bytes.`);
}

function readBytes(
  request: IncomingMessage,
  maxBytes: number,
  msPerMib: number,
  { hold, pause }: Pick<Body, "hold"> & { pause(): Promise<void> },
): Promise<Buffer> {
  // One growing buffer, as a list of tiny chunks would take many times their size.
  let buffer = Buffer.alloc(0);
  let size = 0;
  let pauseAt = BYTES_PER_TURN;
  const reserve = (needed: number): void => {
    if (needed > maxBytes) throw tooLarge(maxBytes);
    if (needed <= buffer.length) return;
    const capacity = Math.min(Math.max(needed, 2 * buffer.length), maxBytes);
    hold(capacity - buffer.length);
    const grown = Buffer.allocUnsafe(capacity);
    buffer.copy(grown, 0, 0, size);
    buffer = grown;
  };
  const withinMs = msPerMib * Math.max(1, Math.floor(maxBytes / 2 ** 20));
  let stop: (() => void) | undefined;
  return new Promise<Buffer>((resolve, reject) => {
    hold(SMALL_BODY_BYTES);
    reserve(Number(request.headers["content-length"] ?? 0));
    const cutOff = (): void => reject(new ApiError("invalid_json", "The body was cut off."));
    if (request.aborted) return cutOff();
    const append = (chunk: Buffer): void => {
      try {
        reserve(size + chunk.length);
        size += chunk.copy(buffer, size);
        if (size >= pauseAt) {
          pauseAt = size + BYTES_PER_TURN;
          void pause();
        }
      } catch (error) {
        request.off("data", append);
        reject(error);
      }
    };
    const late = new ApiError("request_timeout", `The body took more than ${withinMs / SECOND_MS} s to arrive.`);
    const timer = setTimeout(reject, withinMs, late);
    // Under HTTP/2, a stream that is reset ends like any other.
    request.on("end", () => (request.aborted ? cutOff() : resolve(buffer.subarray(0, size))));
    request.on("data", append).on("error", cutOff);
    stop = () => {
      clearTimeout(timer);
      request.off("data", append);
      buffer = Buffer.alloc(0);
    };
  }).finally(() => stop?.());
}
