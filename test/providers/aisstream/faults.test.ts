// AISStream pushes its data over a WebSocket, so the suite for feeds does not reach it.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { NOW, sourceOf, temporaryDirectory } from "../../support/api.js";
import { KEY, SNAPSHOT, startStream, vessels } from "../../support/stream.js";

const answering = (head) => (raw) => raw.end(`HTTP/1.1 ${head}\r\ncontent-length: 0\r\n\r\n`);
const saying = (error) => (socket) => socket.send(JSON.stringify({ error }));
const NO_FALLBACK = { env: { WORLDMON_DISABLED_PROVIDERS: "digitraffic" } };

describe.each([
  ["500", { onUpgrade: answering("500 Oops") }, /answered 500/, 5],
  ["a web page with 200", { onUpgrade: answering("200 OK") }, /answered 200/, 5],
  ["429", { onUpgrade: answering("429 Slow") }, /answered 429/, 300],
  ["429 with Retry-After", { onUpgrade: answering("429 Slow\r\nretry-after: 22688") }, /answered 429/, 22688],
  ["a reset", { onUpgrade: (raw) => raw.resetAndDestroy() }, /cannot be reached \(ECONNRESET/, 5],
  ["a hanging handshake", { onUpgrade: () => undefined, maxDeadlineMs: 25 }, /timed out/, 5],
  ["a bare close", { onSubscribe: (socket) => socket.terminate() }, /closed the connection|cannot be reached/, 5],
  ["a close frame", { onSubscribe: (socket) => socket.close(1001) }, /closed the connection \(1001/, 5],
  ["an oversize frame", { onSubscribe: (socket) => socket.send(Buffer.alloc(2 ** 20 + 1)) }, /bad frame/, 5],
  [
    "a refused key that is quoted back",
    { onSubscribe: saying(`Api Key ${KEY} Is Not Valid`) },
    /Api Key KEY Is Not Valid/,
    1800,
  ],
  ["too many connections", { onSubscribe: saying("concurrent connections per user exceeded") }, /exceeded/, 300],
])("aisstream/stream: %s", (_, { maxDeadlineMs = 60_000, ...fault }, says, waitSeconds) => {
  test("is a 503 that names the cause, and is not tried again before its time", async () => {
    const stream = Object.assign(await startStream(), fault);
    const { call, logs } = await stream.startNode({ ...NO_FALLBACK, timing: { maxDeadlineMs } });

    const { status, headers, body } = await call(SNAPSHOT);

    expect([status, body.message, headers.get("retry-after")]).toEqual([
      503,
      expect.stringMatching(says),
      String(waitSeconds),
    ]);
    expect(body.message + logs.join("")).not.toContain(KEY);
    // A handshake that timed out may reach the server only after the reply.
    const tries = Math.max(stream.handshakes.length, 1);
    stream.clock.advance({ seconds: waitSeconds - 1 });
    expect((await call(SNAPSHOT)).headers.get("retry-after")).toBe("1");
    expect(stream.handshakes.length).toBeLessThanOrEqual(tries);
  });
});

describe("aisstream/stream", () => {
  test("the wait doubles up to 30 minutes, also when each connection gives one position", async () => {
    const stream = await startStream();
    const greet = stream.onSubscribe;
    stream.onSubscribe = (socket) => [greet(socket), socket.close()];
    const { call, logs } = await stream.startNode(NO_FALLBACK);
    const waits = () => logs.flatMap((line) => JSON.parse(line).waitMs ?? []);
    for (let tries = 1; tries <= 11; tries++) {
      await call(SNAPSHOT);
      await vi.waitUntil(() => waits().length === tries, { interval: 2, timeout: 20_000 });
      stream.clock.advance({ ms: waits().at(-1) });
    }
    expect(waits().map((ms) => ms / 1000)).toEqual([5, 10, 20, 40, 80, 160, 320, 640, 1280, 1800, 1800]);
  });

  test.each([
    ["a 429 outlasts a restart", { onUpgrade: answering("429 Slow") }, 1],
    ["a refused key does not, so that it can be put right", { onSubscribe: saying("Api Key Is Not Valid") }, 2],
  ])("the wait after %s", async (_, fault, handshakes) => {
    const stream = Object.assign(await startStream(), fault);
    const dataDir = temporaryDirectory();
    for (const _start of [1, 2]) {
      const { ok, close } = await stream.startNode({ dataDir });
      expect((await ok(SNAPSHOT)).sources).toMatchObject([
        { provider: "aisstream", state: "UNAVAILABLE" },
        { provider: "digitraffic", state: "FRESH" },
      ]);
      await close();
    }
    expect(stream.handshakes).toHaveLength(handshakes);
  });

  test("an open but silent socket is dropped; its last picture is STALE, then the Baltic stands in, then it recovers", async () => {
    const stream = await startStream();
    const { ok } = await stream.startNode();
    const { snapshot } = await ok(SNAPSHOT);
    const dropped = once(stream.socket, "close");

    stream.clock.advance({ minutes: 3 });
    const stale = await ok(SNAPSHOT);
    await dropped;
    expect(stale.snapshot).toEqual(snapshot);
    expect(stale.sources).toMatchObject([
      { state: "STALE", fetched_at: NOW, note: expect.stringContaining("no position for 3 minutes") },
    ]);

    stream.onSubscribe = () => undefined;
    stream.clock.advance({ minutes: 27 });
    const [standIn] = await Promise.all([ok(SNAPSHOT), stream.subscribed()]);
    expect(sourceOf(standIn, "digitraffic").note).toContain("Baltic only");

    await stream.send(vessels(2, 10.5, 10.5));
    expect((await ok(SNAPSHOT)).sources).toMatchObject([
      { provider: "aisstream", state: "PARTIAL", note: expect.stringContaining("resumed") },
    ]);
  });

  test("bad frames are counted and cost no other, and a stream of nothing else is a failure", async () => {
    const stream = await startStream();
    const { ok } = await stream.startNode();
    await ok(SNAPSHOT);
    const bad = ["<html>", "null", '{"MessageType":"PositionReport","Message":{}}'];
    stream.clock.advance({ seconds: 5 });
    await stream.send([...bad, '{"MessageType":"SomethingNew"}', ...vessels(3, 52.5, 3.5)]);

    const reply = await ok(SNAPSHOT);
    expect(reply.snapshot.density_zones).toMatchObject([{ vessel_count: 3 }]);
    expect(reply.sources[0].note).toContain("3 of the last 7 messages were unreadable");

    stream.clock.advance({ minutes: 3 });
    await stream.send(bad);
    expect((await ok(SNAPSHOT)).sources).toMatchObject([
      { state: "STALE", note: expect.stringContaining("no readable position") },
    ]);
  });

  test("a stream that runs late says so", async () => {
    const stream = await startStream();
    const { ok } = await stream.startNode();
    await ok(SNAPSHOT);
    stream.clock.advance({ minutes: 1 });
    await stream.send([{ ...vessels(1, 1, 1)[0], heardAtMs: NOW - 19 * 60_000 }]);
    expect((await ok(SNAPSHOT)).sources).toMatchObject([
      { data_at: NOW - 19 * 60_000, note: expect.stringContaining("20 minutes late") },
    ]);
  });

  test.each([
    ["no key", { env: { AISSTREAM_API_KEY: "" } }, "NOT_CONFIGURED", "AISSTREAM_API_KEY"],
    ["commercial use", { env: { WORLDMON_COMMERCIAL: "true" } }, "NOT_CONFIGURED", "WORLDMON_COMMERCIAL"],
    ["the sandbox", { sandbox: true }, "SAMPLE", ""],
  ])("with %s, no socket is opened", async (_, options, state, note) => {
    const stream = await startStream();
    const reply = await (await stream.startNode(options)).ok(SNAPSHOT);
    expect(sourceOf(reply, "aisstream")).toMatchObject({ state, note: expect.stringContaining(note) });
    expect(stream.handshakes).toEqual([]);
  });

  test("it goes through the operator's proxy", async () => {
    const stream = await startStream();
    const tunnels = [];
    const proxy = createServer().on("connect", (request, client) => {
      tunnels.push(request.url);
      const inner = connect(stream.upstream.server.address().port, "127.0.0.1");
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      for (const end of [client, inner]) end.on("error", () => undefined);
      client.pipe(inner).pipe(client);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    // The name is never looked up: only the proxy sees it.
    const env = {
      ...NO_FALLBACK.env,
      WORLDMON_UPSTREAM_URL: "http://gateway.invalid",
      HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}`,
      NO_PROXY: "way.invalid",
    };

    const reply = await (await stream.startNode({ env })).ok(SNAPSHOT);

    expect([reply.snapshot.density_zones.length, tunnels]).toEqual([1, ["gateway.invalid:80"]]);
  });
});

test("a reader does not wait while the next snapshot is being stored", async () => {
  const stream = await startStream();
  const { app, call } = await stream.startNode({ ...NO_FALLBACK, timing: { background: true } });
  const first = await call(SNAPSHOT);
  expect(first.status).toBe(200);
  let finishWrite;
  const written = new Promise((resolve) => {
    finishWrite = resolve;
  });
  vi.spyOn(app.store.cache, "write").mockReturnValue(written);
  stream.clock.advance({ seconds: 6 });
  await stream.send(vessels(1, 52.5, 3.5, 1));

  const second = await call("maritime/list-vessels");

  finishWrite();
  expect(second.status).toBe(200);
});
