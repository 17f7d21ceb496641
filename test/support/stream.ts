import { EventEmitter, once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { positionFrame } from "../../src/providers/aisstream/sample.js";
import { startApi, testClock } from "./api.js";
import { startGateway } from "./gateway.js";

export const SNAPSHOT = "maritime/get-vessel-snapshot";
export const KEY = "the-stream-key";

/** `count` vessels under way at one place, numbered from `from`. */
export function vessels(count, latitude, longitude, from = 0) {
  return Array.from({ length: count }, (_, index) => ({
    mmsi: 244_000_000 + from + index,
    latitude,
    longitude,
    isUnderWay: true,
  }));
}

/** The gateway, with AISStream's socket on it. Replace `onUpgrade` or `onSubscribe` to make it misbehave. */
export async function startStream(now) {
  const clock = testClock(now);
  const upstream = await startGateway(clock);
  const sockets = new WebSocketServer({ noServer: true });
  const events = new EventEmitter();
  const frameOf = (item) => (typeof item === "string" ? item : positionFrame({ heardAtMs: clock.now(), ...item }));
  const stream = {
    clock,
    upstream,
    /** Every handshake's path, and every frame that was sent to the provider. */
    handshakes: [],
    subscriptions: [],
    socket: undefined,
    onUpgrade: undefined,
    onSubscribe: (socket) => socket.send(Buffer.from(frameOf(vessels(1, 52.5, 3.5)[0]))),
    subscribed: () => once(events, "subscribed"),
    /** Resolves when the server has read them all, as it answers a ping only then. */
    async send(items) {
      for (const item of items) stream.socket.send(Buffer.from(frameOf(item)));
      stream.socket.ping();
      await once(stream.socket, "pong");
    },
    startNode: (options) => startApi({ clock, upstream, ...options, env: { AISSTREAM_API_KEY: KEY, ...options?.env } }),
  };
  upstream.server.on("upgrade", (request, raw, head) => {
    stream.handshakes.push(request.url);
    raw.on("error", () => undefined);
    if (stream.onUpgrade) return stream.onUpgrade(raw);
    sockets.handleUpgrade(request, raw, head, (socket) => {
      stream.socket = socket.on("error", () => undefined);
      socket.on("message", (data) => {
        stream.subscriptions.push(JSON.parse(data));
        stream.onSubscribe(socket);
        events.emit("subscribed");
      });
    });
  });
  onTestFinished(() => upstream.close());
  return stream;
}
