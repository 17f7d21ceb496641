import type { Clock } from "../base/clock.js";
import { MINUTE_MS } from "../base/time.js";
import type { AnyStream } from "../feeds/stream.js";
import type { OpenSocket } from "../upstream/socket.js";

/** Replaces WebSockets: a stream's sample sends its frames at once, and then each minute. */
export function sandboxSockets(streams: readonly AnyStream[], clock: Clock): OpenSocket {
  return async ({ url, onMessage }) => {
    const stream = streams.find((candidate) => new URL(candidate.url).href === url.href);
    if (!stream) throw new Error(`The sandbox has no sample at ${url}`);
    const { streamSample } = await stream.sample();
    let sentAtMs: number | undefined;
    const send = (): void => {
      const nowMs = clock.now();
      for (const { text, receivedAtMs } of streamSample.frames(sentAtMs, nowMs)) onMessage(text, receivedAtMs);
      sentAtMs = nowMs;
    };
    send();
    const ticker = setInterval(send, MINUTE_MS).unref();
    return { close: () => clearInterval(ticker) };
  };
}
