import type { Clock } from "../base/clock.js";
import type { Settings } from "../base/settings.js";
import { DAY_MS, SECOND_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import { CONNECT_OPTIONS, socketProxyAgent } from "./agents.js";
import { Failure } from "./failure.js";
import { throughGateway } from "./network.js";
import { userAgentOf } from "./user-agent.js";

export interface SocketRequest {
  url: URL;
  /** The one frame that is sent, as soon as the socket opens. */
  greeting: string;
  onMessage(text: string, receivedAtMs: number): void;
  /** Called at most once, and never after `close`. */
  onEnd(failure: Failure): void;
}

export interface Socket {
  close(): void;
}

/** Opens one WebSocket: over the network, or answered by the sandbox. Reconnecting is the caller's business. */
export type OpenSocket = (request: SocketRequest) => Promise<Socket>;

const HANDSHAKE_MS = 15 * SECOND_MS;
const MAX_FRAME_BYTES = 2 ** 20;

export function networkSockets(settings: Settings, clock: Clock, timing: Timing): OpenSocket {
  return async ({ url, greeting, onMessage, onEnd }) => {
    const target = throughGateway(url, settings);
    const [{ WebSocket }, agent] = await Promise.all([import("ws"), socketProxyAgent(target, settings)]);
    const socket = new WebSocket(target, {
      ...CONNECT_OPTIONS,
      agent,
      headers: { accept: "*/*", "user-agent": userAgentOf(settings) },
      maxPayload: MAX_FRAME_BYTES,
    });
    let hasEnded = false;
    const end = (failure?: Failure): void => {
      if (hasEnded) return;
      hasEnded = true;
      clearTimeout(deadline);
      socket.terminate();
      if (failure) onEnd(failure);
    };
    const deadlineMs = Math.min(HANDSHAKE_MS, timing.maxDeadlineMs);
    const deadline = setTimeout(
      () => end(new Failure("timeout", `timed out after ${deadlineMs / 1000} s`)),
      deadlineMs,
    );

    socket.on("open", () => {
      clearTimeout(deadline);
      socket.send(greeting);
    });
    socket.on("message", (data) => {
      if (!hasEnded) onMessage(data.toString(), clock.now());
    });
    socket.on("unexpected-response", (_, { statusCode: status = 0, headers }) => {
      const kind = status === 429 ? "rate_limited" : status === 401 || status === 403 ? "refused" : "unreachable";
      const retryAfterMs = Math.min(Number(headers["retry-after"]) * SECOND_MS, 7 * DAY_MS) || undefined;
      end(new Failure(kind, `answered ${status}`, { status, retryAfterMs }));
    });
    // The code alone: the message would show callers the address of the operator's gateway.
    socket.on("error", ({ code = "no WebSocket" }: NodeJS.ErrnoException) =>
      end(new Failure("unreachable", `${code.startsWith("WS_") ? "sent a bad frame" : "cannot be reached"} (${code})`)),
    );
    socket.on("close", (code) => end(new Failure("unreachable", `closed the connection (${code})`)));
    return { close: () => end() };
  };
}
