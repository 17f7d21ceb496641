import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { pipeline } from "node:stream";
import { setImmediate } from "node:timers/promises";
import tls from "node:tls";
import undiciTimers from "undici/lib/util/timers.js";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { Settings } from "../../src/base/settings.js";
import { defaultTiming } from "../../src/base/timing.js";
import { exchange } from "../../src/upstream/exchange.js";
import { networkTransport } from "../../src/upstream/network.js";
import { networkSockets } from "../../src/upstream/socket.js";

const noOpenssl = spawnSync("openssl", ["version"]).error && !process.env.CI;

afterEach(() => vi.restoreAllMocks());

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** Settings whose proxy leads to `port` whatever it is asked for, so that no name is looked up. */
async function proxiedTo(port) {
  const proxy = http.createServer().on("connect", (_, client) => {
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, net.connect(port, "127.0.0.1"), client, () => undefined);
  });
  const address = `http://127.0.0.1:${await portOf(proxy)}`;
  return new Settings({ HTTPS_PROXY: address, HTTP_PROXY: address, NO_PROXY: "other.invalid" }, false);
}

function clientWith(settings) {
  const transport = networkTransport(settings);
  onTestFinished(() => transport.close());
  const options = { transport, userAgent: "test", maxDeadlineMs: Infinity, closing: new AbortController().signal };
  const get = (baseUrl, timeoutMs) => exchange({ endpoint: { baseUrl, timeoutMs } }, (reply) => reply.text(), options);
  return { get, close: () => transport.close() };
}

/** An HTTPS server whose certificate this test trusts. */
function trustedServer(listener) {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test -keyout - -addext".split(" ");
  const pem = execFileSync("openssl", [...request, "subjectAltName=IP:127.0.0.1,DNS:provider.invalid"], {
    stdio: "pipe",
  });
  const { connect } = tls;
  vi.spyOn(tls, "connect").mockImplementation((options) => connect({ ...options, ca: pem }));
  return https.createServer({ key: pem, cert: pem }, listener);
}

// undici's own limit, which this must outlast, is 10 s. Its timers have a clock of their own, which the test moves.
test.skipIf(noOpenssl)("a provider with a 12 s handshake is read, directly and through a proxy", async () => {
  const provider = trustedServer((_, response) => response.end("7"));
  const waiting = [];
  const slow = net.createServer({ pauseOnConnect: true }, (socket) => waiting.push(socket));
  const port = await portOf(slow);
  const { get } = clientWith(await proxiedTo(port));

  const replies = Promise.all([get(`https://127.0.0.1:${port}`, 60_000), get("https://provider.invalid", 60_000)]);
  await expect.poll(() => tls.connect.mock.calls.length + waiting.length, { timeout: 60_000 }).toBe(4);
  for (let second = 0; second < 12; second++) {
    undiciTimers.tick(1000);
    await setImmediate();
  }
  for (const socket of waiting) provider.emit("connection", socket);

  expect(await replies).toEqual(["7", "7"]);
});

test.each(["127.0.0.1", "provider.invalid"])(
  "a stalled handshake with %s times out, and closing frees its socket",
  async (host) => {
    const silent = net.createServer((socket) => socket.resume());
    const accepted = once(silent, "connection");
    const port = await portOf(silent);
    const { get, close } = clientWith(await proxiedTo(port));
    const address = `https://${host}:${port}`;
    const waiting = get(address, 3_600_000).catch((failure) => failure);
    const [socket] = await accepted;

    await expect(get(address, 50)).rejects.toMatchObject({ kind: "timeout", message: "timed out after 0.05 s" });

    await Promise.all([once(socket, "close"), close(), waiting]);
  },
);

test("each attempt to connect gets 2 s: calls and WebSockets, directly and through a proxy", async () => {
  const port = await portOf(http.createServer((_, response) => response.end("7")));
  const settings = await proxiedTo(port);
  const connect = vi.spyOn(net.Socket.prototype, "connect");
  const openSocket = networkSockets(settings, Date, defaultTiming);

  for (const host of [`127.0.0.1:${port}`, "provider.invalid"]) {
    await clientWith(settings).get(`http://${host}`);
    await new Promise((onEnd) => openSocket({ url: new URL(`ws://${host}`), onEnd }));
  }

  const limits = connect.mock.calls.map((args) => args.flat()[0].autoSelectFamilyAttemptTimeout);
  // The two with no limit are the test proxy's own connections.
  expect(limits).toEqual([2000, 2000, 2000, undefined, 2000, undefined]);
});
