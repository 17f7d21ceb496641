// A test domain, made from seismology's descriptor, whose answers name their caller.
import { createHash } from "node:crypto";
import { clone, create, createFileRegistry, setExtension } from "@bufbuild/protobuf";
import {
  FieldDescriptorProtoSchema,
  FieldOptionsSchema,
  FileDescriptorProtoSchema,
  FieldDescriptorProto_Type as Type,
} from "@bufbuild/protobuf/wkt";
import { createConnectTransport, createGrpcTransport } from "@connectrpc/connect-node";
import { expect, onTestFinished, test } from "vitest";
import { per_caller, RuleSchema, rule } from "../../gen/worldmon/core/v1/options_pb.js";
import { SeismologyServiceRoutes } from "../../gen/worldmon/seismology/v1/seismology_routes.js";
import { localCaller } from "../../src/api/caller.js";
import { defineDomain } from "../../src/request/domain.js";
import { pageOf } from "../../src/request/pages.js";
import { transact } from "../../src/store/transact.js";
import { issueKey, QUAKES, QUAKES_PATH } from "../support/access.js";
import { DAY, NOW, queryOf, startApi, temporaryDirectory } from "../support/api.js";

const RANGE = { start: NOW - DAY, end: NOW };
const WATCHLIST = ["watchlist_id", Type.STRING, per_caller, true];

/** `added` are further request fields, each `[name, type, option, value]`, numbered from 100. */
function testDomain({ perCaller = false, added = [], readsCaller = () => perCaller }) {
  const { service, routes } = SeismologyServiceRoutes;
  const proto = clone(FileDescriptorProtoSchema, service.file.proto);
  proto.dependency = service.file.dependencies.map((file) => file.proto.name);
  for (const [index, [name, type, option, value]] of added.entries()) {
    const options = create(FieldOptionsSchema);
    if (option) setExtension(options, option, value);
    const field = create(FieldDescriptorProtoSchema, { name, type, number: 100 + index, options });
    proto.messageType.find((message) => message.name === "ListEarthquakesRequest").field.unshift(field);
  }
  const registry = createFileRegistry(proto, (name) =>
    service.file.dependencies.find((file) => file.proto.name === name),
  );
  const runs = { count: 0 };
  const listEarthquakes = async (request, context) => {
    runs.count++;
    const id = readsCaller(request) ? `${context.caller.id} ${context.caller.scopes}` : "shared";
    const { pagination } = pageOf(context, [], { after: [1, "a"] });
    return { earthquakes: [{ id, place: context.paging.cursor?.after[1] }], pagination };
  };
  const domain = defineDomain(
    {
      ...SeismologyServiceRoutes,
      service: registry.getService(service.typeName),
      routes: { listEarthquakes: { ...routes.listEarthquakes, perCaller } },
    },
    { providers: {}, create: () => ({ listEarthquakes }) },
  );
  return { domains: [domain], runs };
}

const byField = () => testDomain({ added: [WATCHLIST], readsCaller: (request) => request.watchlistId !== "" });

async function withTwoKeys(options) {
  const api = await startApi(options);
  const [ann, bob] = [await issueKey(api), await issueKey(api, { scopes: ["read", "write"] })];
  return { ...api, ann, bob, names: [`key:${ann.id} read`, `key:${bob.id} read,write`] };
}

const idIn = (reply) => reply.earthquakes[0].id;

async function firstEvent(url, query, { headers }) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const { body } = await fetch(`${url}${QUAKES_PATH}?${queryOf(query)}`, {
    headers: { ...headers, accept: "text/event-stream" },
    signal: stop.signal,
  });
  const reader = body.getReader();
  let text = "";
  while (!/data: .*\n/.test(text)) text += Buffer.from((await reader.read()).value);
  return JSON.parse(/data: (.*)/.exec(text)[1]);
}

test("a service sees the same caller on HTTP, Connect, gRPC and MCP", async () => {
  const { app, url, ok, ann, names } = await withTwoKeys(testDomain({ perCaller: true }));
  expect(idIn(await ok(QUAKES, RANGE, ann.headers))).toBe(names[0]);
  const request = { start: BigInt(RANGE.start), end: BigInt(RANGE.end) };
  for (const transport of [
    createConnectTransport({ baseUrl: url, httpVersion: "1.1" }),
    createGrpcTransport({ baseUrl: url }),
  ]) {
    const { message } = await transport.unary(app.operations[0].method, undefined, undefined, ann.headers, request);
    expect(idIn(message)).toBe(names[0]);
  }
  const params = { name: "seismology_list_earthquakes", arguments: RANGE };
  const reply = await fetch(`${url}/mcp`, {
    method: "POST",
    headers: { ...ann.headers, "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  expect(idIn(JSON.parse((await reply.json()).result.content[0].text))).toBe(names[0]);
});

test("commands and a server without keys are `local`; once there are keys, no key is `anonymous`", async () => {
  const api = await startApi({ ...testDomain({ perCaller: true }), allowAnonymous: true });
  const { pipeline, operations } = api.app;
  const bind = () => ({ start: BigInt(RANGE.start), end: BigInt(RANGE.end) });
  expect(idIn((await pipeline.answer(operations[0], bind, localCaller)).reply)).toBe("local read,write,ai,alerts");
  expect(idIn(await api.ok(QUAKES, RANGE))).toBe("local read,write,ai,alerts");
  await api.ok(QUAKES, RANGE, (await issueKey(api)).headers);
  expect(idIn(await api.ok(QUAKES, RANGE))).toBe("anonymous read");
});

test.each([
  ["on the route", () => testDomain({ perCaller: true }), RANGE],
  ["on a field that is set", byField, { ...RANGE, watchlistId: "w" }],
])("per_caller %s shares no reply, watch or cursor", async (_, domain, query) => {
  const { call, url, ann, bob, names } = await withTwoKeys(domain());
  const replies = [await call(QUAKES, query, ann.headers), await call(QUAKES, query, bob.headers)];
  expect(replies.map(({ body }) => idIn(body))).toEqual(names);
  expect(replies[0].headers.get("cache-control")).toBe("no-store");
  expect([await firstEvent(url, query, ann), await firstEvent(url, query, bob)].map(idIn)).toEqual(names);
  const next = { ...query, cursor: replies[0].body.pagination.cursor };
  expect((await call(QUAKES, next, ann.headers)).status).toBe(200);
  expect((await call(QUAKES, next, bob.headers)).body.message).toContain("cursor was not issued");
});

test("while the field is unset, all are shared", async () => {
  const domain = byField();
  const { call, url, ann, bob } = await withTwoKeys(domain);
  await call(QUAKES, RANGE, ann.headers);
  const { headers, body } = await call(QUAKES, RANGE, bob.headers);
  expect([domain.runs.count, headers.get("cache-control")]).toEqual([1, "private, max-age=120"]);
  for (const key of [ann, bob]) await firstEvent(url, RANGE, key);
  expect(domain.runs.count).toBe(2);
  expect((await call(QUAKES, { ...RANGE, cursor: body.pagination.cursor }, bob.headers)).status).toBe(200);
});

test("a service that reads its caller without the option fails", async () => {
  const { call, logs } = await startApi(testDomain({ readsCaller: () => true }));
  expect((await call(QUAKES, RANGE)).status).toBe(500);
  expect(logs.join()).toContain("needs per_caller");
});

const NEW_FIELDS = [
  ["felt", Type.BOOL],
  ["min_reports", Type.INT32],
  ["depth", Type.INT32, rule, create(RuleSchema, { default: "10" })],
  WATCHLIST,
];

test("a cursor outlives new request fields, until one is given", async () => {
  const dataDir = temporaryDirectory();
  const before = await startApi({ ...testDomain({}), dataDir });
  const { cursor } = (await before.ok(QUAKES, RANGE)).pagination;
  await before.close();
  const { call } = await startApi({ ...testDomain({ added: NEW_FIELDS }), dataDir });
  expect((await call(QUAKES, { ...RANGE, cursor })).body.earthquakes[0].place).toBe("a");
  for (const given of [{ felt: true }, { depth: 5 }, { min_magnitude: 0 }])
    expect((await call(QUAKES, { ...RANGE, ...given, cursor })).status).toBe(400);
});

test("a cursor of the first release works, also with new fields, but never for a per-caller answer", async () => {
  const { app, call } = await startApi(testDomain({ added: NEW_FIELDS }));
  const [{ value }] = await app.store.documents.read([{ collection: "secrets", id: "cursor" }]);
  const payload = Buffer.from('[[1,"old"],null,null]').toString("base64url");
  const statusOf = async (filters, given) => {
    const signed = `${JSON.parse(value)} ${payload} ${QUAKES_PATH}${filters} 1:13:${RANGE.start}`;
    const cursor = payload + createHash("sha3-256").update(signed).digest("base64url").slice(0, 16);
    return (await call(QUAKES, { ...RANGE, ...given, cursor })).status;
  };
  expect(await statusOf("")).toBe(200);
  // As if that release had had `felt`, and signed its zero.
  expect(await statusOf(" 100:5:false")).toBe(200);
  expect(await statusOf("", { felt: true })).toBe(400);
  expect(await statusOf(" 103:1:w", { watchlist_id: "w" })).toBe(400);
});

const RECORD = "infrastructure/record-baseline-snapshot";
const BATCH = { updates: [{ type: "news", count: 3 }] };

async function startWriters() {
  const api = await startApi();
  const [ann, bob] = [await issueKey(api, { scopes: ["read", "write"] }), await issueKey(api, { scopes: ["write"] })];
  const write = ({ headers }) => api.ok(RECORD, BATCH, { ...headers, "idempotency-key": "k" });
  const samples = async () =>
    (await api.ok("infrastructure/get-temporal-baseline", { type: "news" }, ann.headers)).sample_count;
  return { ...api, ann, bob, write, samples };
}

test("two callers' writes with one Idempotency-Key each count once", async () => {
  const { ann, bob, write, samples } = await startWriters();
  for (const key of [ann, bob, ann, bob]) expect((await write(key)).updated).toBe(1);
  expect(await samples()).toBe(2);
});

test("a receipt of the first release, which names no caller, still prevents a second write", async () => {
  const { app, ann, write, samples } = await startWriters();
  const digest = (text) => createHash("sha256").update(text).digest("base64url");
  const key = { collection: "baseline-receipts", id: digest("k") };
  const receipt = { batch: digest('[["news","global",3]]'), updated: 1, error: "" };
  await transact(app.store.documents, [key], (transaction) => transaction.set(key, receipt, NOW + DAY));
  expect((await write(ann)).updated).toBe(1);
  expect(await samples()).toBe(0);
});
