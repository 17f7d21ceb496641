import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import { createServer as createHttp2Server, type ServerHttp2Session } from "node:http2";
import type { AddressInfo, Socket } from "node:net";
import { messageOf, UsageError } from "../base/errors.js";
import { Throttle } from "../base/throttle.js";
import { MINUTE_MS, SECOND_MS } from "../base/time.js";
import { waitAtMost } from "../base/waiting.js";
import { Slots } from "./access/slots.js";
import { refuseUnreadable } from "./http/unreadable.js";

export interface Listening {
  readonly url: string;
  /** Lets requests under way finish, for a few seconds. */
  close(): Promise<void>;
}

const HTTP2_PREFACE = Buffer.from("PRI ");
const MAX_PIPELINED = 2000;
/** A connection that opens with more than headers can hold waits its turn, as hundreds may open at once. */
const UPLOAD_FROM_BYTES = 2 ** 14;
const DRAIN_MS = 3 * SECOND_MS;

/** HTTP/1.1 and cleartext HTTP/2, which gRPC needs, on one port. */
export async function listen(
  handle: RequestListener,
  host: string,
  port: number,
  slowClientMs: number,
): Promise<Listening> {
  const server = createServer(
    {
      headersTimeout: slowClientMs,
      // For a body that nobody reads. One that is read has a limit of its own, which grows with the size allowed.
      requestTimeout: 17 * slowClientMs,
      connectionsCheckingInterval: slowClientMs / 5,
      // Longer than the 60 s of common proxies, which would otherwise reuse a connection as we close it.
      keepAliveTimeout: 65 * SECOND_MS,
    },
    oneAtATime(handle),
  ).on("clientError", refuseUnreadable);
  const http2 = createHttp2Server({ settings: { maxConcurrentStreams: 256 } }).on("request", handle as () => void);
  const sessions = new Set<ServerHttp2Session>();
  http2.on("session", (session) => {
    sessions.add(session.once("close", () => sessions.delete(session)));
    session.setTimeout(2 * MINUTE_MS, () => session.close());
  });
  const sockets = new Set<Socket>();
  sniffProtocol(server, slowClientMs, (socket) => http2.emit("connection", socket));
  server.on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));

  try {
    await once(server.listen({ host, port, backlog: 2048 }), "listening");
  } catch (error) {
    throw new UsageError(
      `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another with --port or --host.`,
    );
  }
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      for (const session of sessions) session.close();
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      await waitAtMost(closed, DRAIN_MS);
      clearInterval(sweep);
      for (const socket of sockets) socket.destroy();
    },
  };
}

/**
 * Leaves a pipelined request alone until its response has the connection. Node never closes a response that is still
 * in line, so whatever it held would never be freed.
 */
function oneAtATime(handle: RequestListener): RequestListener {
  const slots = new Slots<Socket>(MAX_PIPELINED);
  const waiting = new WeakMap<Socket, Set<() => void>>();
  const lineOf = (socket: Socket): Set<() => void> => {
    const known = waiting.get(socket);
    if (known) return known;
    const line = new Set<() => void>();
    waiting.set(socket, line);
    socket.once("close", () => {
      for (const release of line) release();
    });
    return line;
  };
  return (request, response) => {
    if (response.socket) return handle(request, response);
    const { socket } = request;
    const release = socket.destroyed ? undefined : slots.take(socket);
    if (!release) return void socket.destroy();
    const line = lineOf(socket).add(release);
    response.once("socket", () => {
      line.delete(release);
      release();
      handle(request, response);
    });
  };
}

/** Wraps the server's own connection listener. Behind a separate net.Server, its time limits would never fire. */
function sniffProtocol(server: Server, withinMs: number, serveHttp2: (socket: Socket) => void): void {
  const [serveHttp1] = server.listeners("connection") as [(socket: Socket) => void];
  server.removeListener("connection", serveHttp1);
  const uploads = new Throttle();
  server.on("connection", (socket) => {
    const timer = setTimeout(() => socket.destroy(), withinMs);
    socket.on("error", () => socket.destroy()).once("close", () => clearTimeout(timer));
    socket.on("readable", function sniff() {
      const first: Buffer | null = socket.read(HTTP2_PREFACE.length);
      if (!first) return;
      if (first.length < HTTP2_PREFACE.length) return void socket.destroy();
      clearTimeout(timer);
      socket.removeListener("readable", sniff).unshift(first);
      const serve = (): void => {
        if (socket.destroyed) return;
        if (first.equals(HTTP2_PREFACE)) serveHttp2(socket);
        else serveHttp1.call(server, socket);
      };
      if (socket.readableLength > UPLOAD_FROM_BYTES) void uploads.wait(socket.remoteAddress).then(serve);
      else serve();
    });
  });
}
