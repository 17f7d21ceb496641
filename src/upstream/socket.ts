import type { Duplex } from "node:stream";
import type { Dispatcher } from "undici";
import type { Clock } from "../base/clock.js";
import type { Settings } from "../base/settings.js";
import { DAY_MS, SECOND_MS } from "../base/time.js";
import type { Timing } from "../base/timing.js";
import { Agents } from "./agents.js";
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

export function networkSockets(settings: Settings, clock: Clock, timing: Timing): OpenSocket {
  return async ({ url, greeting, onMessage, onEnd }) => {
    const target = throughGateway(url, settings);
    const deadlineMs = Math.min(HANDSHAKE_MS, timing.maxDeadlineMs);
    // Its own agents, as closing them is the only way to drop a WebSocket without waiting for the peer.
    const agents = new Agents(settings);
    const [{ WebSocket }, agent] = await Promise.all([import("undici"), agents.for(target, deadlineMs)]);
    let hasEnded = false;
    const end = (failure?: Failure): void => {
      if (hasEnded) return;
      hasEnded = true;
      clearTimeout(deadline);
      setImmediate(() => void agents.close());
      if (failure) onEnd(failure);
    };
    let wire: Duplex | undefined;
    const socket = new WebSocket(target, {
      dispatcher: agent.compose(
        observeHandshake(end, (upgraded) => {
          wire = upgraded;
        }),
      ),
      headers: { "user-agent": userAgentOf(settings) },
    });
    const deadline = setTimeout(
      () => end(new Failure("timeout", `timed out after ${deadlineMs / 1000} s`)),
      deadlineMs,
    );
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      clearTimeout(deadline);
      socket.send(greeting);
    };
    socket.onmessage = ({ data }) => {
      if (!hasEnded) onMessage(typeof data === "string" ? data : Buffer.from(data).toString(), clock.now());
    };
    socket.onclose = ({ code }) => {
      // undici gives 1006 both when the peer drops the connection and when it rejects a frame itself.
      const isRejected = code === 1006 && !wire?.readableEnded && !wire?.errored;
      end(new Failure("unreachable", isRejected ? "sent a bad frame" : `closed the connection (${code})`));
    };
    return { close: () => end() };
  };
}

/** The WebSocket API hides why a handshake failed. */
function observeHandshake(
  fail: (failure: Failure) => void,
  onUpgrade: (wire: Duplex) => void,
): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (options, handler) =>
    dispatch(options, {
      onRequestStart: (...args) => handler.onRequestStart?.(...args),
      onRequestUpgrade(controller, status, headers, wire) {
        onUpgrade(wire);
        handler.onRequestUpgrade?.(controller, status, headers, wire);
      },
      onResponseStart(_, status, headers) {
        const kind = status === 429 ? "rate_limited" : status === 401 || status === 403 ? "refused" : "unreachable";
        const retryAfterMs = Math.min(Number(headers["retry-after"]) * SECOND_MS, 7 * DAY_MS) || undefined;
        fail(new Failure(kind, `answered ${status}`, { status, retryAfterMs }));
      },
      // The code alone: the message would show callers the address of the operator's gateway.
      onResponseError: (_, { code = "no WebSocket" }: NodeJS.ErrnoException) =>
        fail(new Failure("unreachable", `cannot be reached (${code})`)),
    });
}
