import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { Code, createClient } from "@connectrpc/connect";
import { compressionGzip, createConnectTransport, createGrpcTransport } from "@connectrpc/connect-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { InfrastructureService } from "../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { issueKey } from "../support/access.js";
import { startApi } from "../support/api.js";

const HTTP = "/api/infrastructure/v1/record-baseline-snapshot";
const RPC = "/worldmon.infrastructure.v1.InfrastructureService/RecordBaselineSnapshot";
const [JSON_TYPE, PROTO, GRPC_WEB] = ["application/json", "application/proto", "application/grpc-web+proto"];
const PROTO_LIST = Buffer.alloc(2 * 520_000, Buffer.from([0x0a, 0]));
const EMPTY_UPDATES = `[${Array(340_000).fill("{}")}]`;
const JSON_LIST = `{"updates":${EMPTY_UPDATES}}`;
const toolCall = (updates) =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"infrastructure_record_baseline_snapshot","arguments":{"updates":${updates}}}}`;
const brotli = (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } });

function enveloped(flags, bytes) {
  const head = Buffer.from([flags, 0, 0, 0, 0]);
  head.writeUInt32BE(bytes.length, 1);
  return Buffer.concat([head, bytes]);
}

/** Announces a body, and sends none of it. */
function announce(url, headers, bytes = 2 ** 20) {
  const sent = request(url, { method: "POST", agent: false, headers: { "content-length": bytes, ...headers } });
  onTestFinished(() => void sent.destroy());
  sent.on("error", () => undefined).flushHeaders();
  return sent;
}

test.each([
  [HTTP, JSON_TYPE, "unauthenticated", "insufficient_scope"],
  [RPC, PROTO, "unauthenticated", "permission_denied"],
  [RPC, GRPC_WEB, "grpc-status: 16", "grpc-status: 7"],
  ["/mcp", JSON_TYPE, "unauthenticated"],
])("%s as %s refuses a caller before any of the body has come", async (path, type, withoutKey, withoutScope) => {
  const api = await startApi({ timing: { slowClientMs: 600_000, keysKeptMs: 0 } });
  const reader = await issueKey(api);
  const replyTo = async (headers) =>
    text((await once(announce(api.url + path, { "content-type": type, ...headers }), "response"))[0]);
  expect(await replyTo({})).toContain(withoutKey);
  if (withoutScope) expect(await replyTo(reader.headers)).toContain(withoutScope);
});

test.each([
  ["JSON", HTTP, JSON_TYPE, {}, JSON_LIST],
  ["Connect JSON", RPC, JSON_TYPE, {}, JSON_LIST],
  ["Connect JSON in brotli", RPC, JSON_TYPE, { "content-encoding": "br" }, brotli(JSON_LIST)],
  ["Connect protobuf", RPC, PROTO, {}, PROTO_LIST],
  ["Connect protobuf in gzip", RPC, PROTO, { "content-encoding": "gzip" }, gzipSync(PROTO_LIST)],
  ["gRPC-Web", RPC, GRPC_WEB, {}, enveloped(0, PROTO_LIST)],
  ["gRPC-Web in gzip", RPC, GRPC_WEB, { "grpc-encoding": "gzip" }, enveloped(1, gzipSync(PROTO_LIST))],
  ["MCP", "/mcp", JSON_TYPE, {}, toolCall(EMPTY_UPDATES)],
  ["MCP, as JSON text", "/mcp", JSON_TYPE, {}, toolCall(`"${EMPTY_UPDATES}"`)],
])("an overlong list in %s is refused without being built", async (_, path, type, encoding, body) => {
  const { url, app } = await startApi();
  const answers = vi.spyOn(app.pipeline, "answer");
  const headers = { "content-type": type, "accept-encoding": "identity", "grpc-accept-encoding": "identity" };
  const reply = await fetch(url + path, { method: "POST", headers: { ...headers, ...encoding }, body });
  expect(await reply.text()).toContain("The request holds a list of over");
  expect(answers).not.toHaveBeenCalled();
});

test("Connect's GET is held to the same limits, and still works compressed", async () => {
  const { url } = await startApi({ sandbox: true });
  const get = async (symbols) => {
    const message = gzipSync(JSON.stringify({ symbols })).toString("base64url");
    const path = "/worldmon.market.v1.MarketService/ListMarketQuotes";
    return (await fetch(`${url}${path}?encoding=json&base64=1&compression=gzip&message=${message}`)).json();
  };
  expect((await get(["AAPL"])).quotes).toMatchObject([{ symbol: "AAPL" }]);
  expect((await get(Array(100_000).fill("A"))).message).toBe(
    "The request holds a list of over 1050 items. symbols takes at most 50 items.",
  );
});

test.each([
  ["inflates past the limit", gzipSync(Buffer.alloc(2 ** 21)), "resource_exhausted"],
  ["is not gzip", Buffer.from("plain"), "invalid_argument"],
  ["hides a list behind the wrong wire type", gzipSync(Buffer.from([0x08, 0])), "invalid_argument"],
])("a message that %s is refused", async (_, body, code) => {
  const { url } = await startApi();
  const headers = { "content-type": PROTO, "content-encoding": "gzip" };
  const path = "/worldmon.market.v1.MarketService/ListMarketQuotes";
  expect((await (await fetch(url + path, { method: "POST", headers, body })).json()).code).toBe(code);
});

test.each([createConnectTransport, createGrpcTransport])("over HTTP/2, %o is checked alike", async (create) => {
  const api = await startApi({ timing: { keysKeptMs: 0 } });
  const { headers } = await issueKey(api, { scopes: ["write"] });
  const options = { baseUrl: api.url, httpVersion: "2", sendCompression: compressionGzip, compressMinBytes: 0 };
  const client = createClient(InfrastructureService, create(options));
  const record = (count, sent = { headers }) =>
    client.recordBaselineSnapshot({ updates: Array(count).fill({ type: "news", count: 1 }) }, sent);
  expect((await record(20)).updated).toBe(20);
  expect((await record(2000)).error).toContain("a list of over 1020 items. updates takes at most 20 items.");
  await expect(record(2000, {})).rejects.toMatchObject({ code: Code.Unauthenticated });
});

test("a caller's unfinished bodies take nine tenths of the room for them, until they are dropped", async () => {
  const api = await startApi({ timing: { slowClientMs: 600_000 } });
  const [ann, bob] = [await issueKey(api, { scopes: ["write"] }), await issueKey(api, { scopes: ["write"] })];
  const refused = [];
  const unfinished = Array.from({ length: 40 }, (_, index) =>
    announce(api.url + [HTTP, RPC, "/mcp"][index % 3], { "content-type": JSON_TYPE, ...ann.headers }).on(
      "response",
      ({ statusCode }) => refused.push(statusCode),
    ),
  );
  // Nine tenths of 32 MiB hold 28 of them.
  await vi.waitUntil(() => refused.length >= 12, 60_000);
  const statusOf = async ({ headers }) => {
    const body = '{"updates":[{"type":"news","count":1}]}'.padEnd(2 ** 20);
    return (await fetch(api.url + HTTP, { method: "POST", headers: { "content-type": JSON_TYPE, ...headers }, body }))
      .status;
  };
  expect([await statusOf(ann), await statusOf(bob)]).toEqual([429, 200]);
  expect(refused).toEqual(Array(12).fill(429));
  for (const sent of unfinished) sent.destroy();
  await vi.waitUntil(async () => (await statusOf(ann)) === 200, 60_000);
});

test.each([HTTP, RPC])(
  "a client that reads only after it has sent a refused body gets the reply of %s",
  async (path) => {
    const { url } = await startApi({ env: { WORLDMON_API_KEYS: "an-invented-key" } });
    // More than the sockets' buffers hold. Python's urllib sends like this.
    const body = Buffer.alloc(2 ** 24, " ");
    const head = `Host: localhost\r\nConnection: close\r\nContent-Type: ${JSON_TYPE}\r\nContent-Length: ${body.length}`;
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    onTestFinished(() => void socket.destroy());
    socket.on("error", () => undefined).write(`POST ${path} HTTP/1.1\r\n${head}\r\n\r\n`);
    await promisify(socket.write).call(socket, body);
    expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 401/);
  },
);

test("an address has 115 refused bodies read at once, and further ones close their connection", async () => {
  const { url } = await startApi({ env: { WORLDMON_API_KEYS: "an-invented-key" }, timing: { slowClientMs: 600_000 } });
  const unfinished = [];
  async function connectionHeader() {
    unfinished.push(announce(url + HTTP, { "content-type": JSON_TYPE }));
    const [{ statusCode, headers }] = await once(unfinished.at(-1), "response");
    return `${statusCode} ${headers.connection}`;
  }
  // Nine tenths of 128, rounded down.
  for (let count = 0; count < 115; count++) expect(await connectionHeader()).toBe("401 keep-alive");
  expect(await connectionHeader()).toBe("401 close");
  unfinished[0].destroy();
  await expect.poll(connectionHeader).toBe("401 keep-alive");
});
