import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Code, createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { describe, expect, test } from "vitest";
import { SeismologyService } from "../../../gen/worldmon/seismology/v1/seismology_pb.js";
import { revokeKey } from "../../../src/server/access/keys.js";
import { dayQuery, issueKey, QUAKES, QUAKES_PATH, rawRequest, withScope } from "../../support/access.js";
import { HOUR, NOW, queryOf, startApi, temporaryDirectory } from "../../support/api.js";
import { runCommand, startProcess } from "../../support/process.js";

const KEY = "a-long-key-from-the-environment";
const env = { WORLDMON_API_KEYS: `another-long-key-for-the-list, ${KEY}` };
const timing = { keysKeptMs: 0 };
const today = dayQuery();

test("a key comes in either header, and never in the URL", async () => {
  const { call, logs } = await startApi({ env });
  const statusWith = async (headers, query = today) => (await call(QUAKES, query, headers)).status;

  expect(await statusWith({ "x-api-key": KEY })).toBe(200);
  expect(await statusWith({ authorization: `bearer ${KEY}` })).toBe(200);
  // These follow a good key down the same connection.
  for (const wrong of [KEY.slice(0, -1), `${KEY}x`, KEY.toUpperCase(), ""])
    expect(await statusWith({ "x-api-key": wrong })).toBe(401);
  expect(await statusWith({ authorization: `Basic ${KEY}` })).toBe(401);
  expect(await statusWith({}, { ...today, api_key: KEY })).toBe(401);

  const { headers, body } = await call(QUAKES, today);
  expect(body).toEqual({ error: "unauthenticated", message: expect.stringContaining("X-API-Key") });
  expect(headers.get("www-authenticate")).toBe("Bearer");
  expect(logs.join("")).not.toContain(KEY);
});

test("the key is checked before the route, and probes need none under any Host", async () => {
  const { url } = await startApi({ env });
  expect((await fetch(`${url}/api/nothing`)).status).toBe(401);
  expect((await fetch(`${url}/api/nothing`, { headers: { "x-api-key": KEY } })).status).toBe(404);
  expect((await rawRequest(`${url}/healthz`, { host: "balancer.example" })).status).toBe(200);
});

test.each([
  ["Connect", (baseUrl) => createConnectTransport({ baseUrl, httpVersion: "1.1" })],
  ["gRPC", (baseUrl) => createGrpcTransport({ baseUrl, idleConnectionTimeoutMs: 1 })],
  ["gRPC-Web", (baseUrl) => createGrpcWebTransport({ baseUrl, httpVersion: "1.1" })],
])("%s passes the same gate", async (_, transport) => {
  const api = await startApi({ timing });
  const reader = await issueKey(api, { rateLimit: 1 });
  const writer = await issueKey(api, { scopes: ["write"] });
  const client = createClient(SeismologyService, transport(api.url));
  const list = (headers) => client.listEarthquakes({ start: BigInt(NOW - HOUR), end: BigInt(NOW) }, { headers });

  await expect(list({})).rejects.toMatchObject({ code: Code.Unauthenticated });
  await expect(list(writer.headers)).rejects.toMatchObject({ code: Code.PermissionDenied });
  expect((await list(reader.headers)).sources).toHaveLength(1);
  const refusal = await list(reader.headers).catch((error) => error);
  expect([refusal.code, refusal.metadata.get("retry-after")]).toEqual([Code.ResourceExhausted, "60"]);
});

test.each(["read", "write", "ai"])("an operation with the %s scope takes only a key that has it", async (scope) => {
  const api = await startApi({ timing, domains: [withScope(scope)] });
  const holder = await issueKey(api, { scopes: [scope] });
  const other = await issueKey(api, { scopes: ["read", "write", "ai"].filter((own) => own !== scope) });

  expect((await api.call(QUAKES, today, holder.headers)).status).toBe(200);
  expect(await api.call(QUAKES, today, other.headers)).toMatchObject({
    status: 403,
    body: { error: "insufficient_scope", message: expect.stringContaining(scope) },
  });
});

test("the first key closes the server and makes replies private; losing the last does not open it", async () => {
  const api = await startApi({ timing });
  await api.ok(QUAKES, today);
  expect((await api.call(QUAKES, today)).headers.get("cache-control")).toBe("public, max-age=120");

  const { id, headers } = await issueKey(api);
  expect((await api.call(QUAKES, today)).status).toBe(401);
  expect((await api.call(QUAKES, today, headers)).headers.get("cache-control")).toBe("private, max-age=120");

  await revokeKey(api.app.store.documents, id, NOW);
  expect((await api.call(QUAKES, today, headers)).body.message).toBe("The API key is revoked.");
  await api.app.store.documents.commit([{ collection: "keys", id, version: 2, value: undefined }]);
  expect((await api.call(QUAKES, today)).status).toBe(401);
});

test("a key works the moment that it is made, and until the millisecond that it expires", async () => {
  const api = await startApi({ env, timing: { keysKeptMs: HOUR } });
  await api.call(QUAKES, today);
  const { headers } = await issueKey(api, { expiresAtMs: NOW + HOUR });
  api.clock.advance({ ms: HOUR - 1 });
  await api.ok(QUAKES, today, headers);
  api.clock.advance({ ms: 1 });
  expect(await api.call(QUAKES, today, headers)).toMatchObject({
    status: 401,
    body: { message: "The API key is expired." },
  });
});

test("a stream's caller is no longer admitted once keys begin, or theirs is revoked", async () => {
  const api = await startApi({ timing });
  const admit = (headers) =>
    api.app.authenticator.admit({ request: { headers: { host: "localhost", ...headers }, socket: {} }, headers: [] });
  const anonymous = await admit({});
  expect(await anonymous.isStillAdmitted()).toBe(true);
  const { id, headers } = await issueKey(api);
  const holder = await admit(headers);
  expect([await anonymous.isStillAdmitted(), await holder.isStillAdmitted()]).toEqual([false, true]);
  await revokeKey(api.app.store.documents, id, NOW);
  expect(await holder.isStillAdmitted()).toBe(false);
});

describe("without keys", () => {
  const address = (url) => `${url}${QUAKES_PATH}?${queryOf(today)}`;

  test("only loopback names are answered, unless anonymous callers are allowed", async () => {
    const closed = await startApi();
    const open = await startApi({ allowAnonymous: true });
    for (const host of ["example.com", "localhost.example.com", "127.0.0.1.example.com"]) {
      expect((await rawRequest(address(closed.url), { host })).status).toBe(403);
      expect((await rawRequest(address(open.url), { host })).status).toBe(200);
    }
  });

  test("a wider address is refused before anything listens", async () => {
    const { app } = await startApi();
    for (const host of ["0.0.0.0", "::", "", "192.0.2.1"])
      expect(() => app.authenticator.checkListening(host)).toThrow(/--allow-anonymous/);
    for (const host of ["localhost", "127.0.0.1", "::1"])
      expect(() => app.authenticator.checkListening(host)).not.toThrow();
    for (const options of [{ env }, { allowAnonymous: true }]) {
      const other = await startApi(options);
      expect(() => other.app.authenticator.checkListening("0.0.0.0")).not.toThrow();
    }
  });
});

test.each([
  ["read", 200],
  ["write", 401],
  ["ai", 401],
])("with keys and anonymous callers both allowed, an anonymous %s gets %i", async (scope, status) => {
  const { call } = await startApi({ env, allowAnonymous: true, domains: [withScope(scope)] });
  expect((await call(QUAKES, today)).status).toBe(status);
  expect((await call(QUAKES, today, { "x-api-key": "wrong" })).status).toBe(401);
});

describe("worldmon keys", () => {
  test("makes, lists and revokes the keys of a running server, and stores only hashes", async () => {
    const { url, cwd } = await startProcess(["--sandbox"]);
    const keys = (...args) => runCommand(["keys", ...args, "--sandbox"], { cwd });
    const statusWith = async (key) =>
      (await fetch(`${url}${QUAKES_PATH}?${queryOf(today)}`, { headers: { "x-api-key": key } })).status;

    const made = await keys(
      "create",
      "wall display",
      "--scopes",
      "read,ai",
      "--rate-limit",
      "5000",
      "--expires",
      "90d",
    );
    const key = made.stdout.trim();
    expect(key).toMatch(/^wm_[\w-]{43}$/);
    expect([await statusWith(key), await statusWith("wrong")]).toEqual([200, 401]);

    const [, id] = /key (\w{12})/.exec(made.stderr);
    expect((await keys("list")).stdout).toMatch(new RegExp(`${id} +wall display +active +read,ai +5000 `));
    const directory = join(cwd, ".worldmon/sandbox");
    for (const file of readdirSync(directory)) expect(readFileSync(join(directory, file)).includes(key)).toBe(false);

    expect((await keys("revoke", key)).stdout).toBe(`Revoked key ${id}.\n`);
    await expect.poll(() => statusWith(key), { timeout: 60_000, interval: 200 }).toBe(401);
  });

  test.each([
    [["create", "--scopes", "admin"], /"admin" is not one of read, write, ai/],
    [["create", "--expires", "2020-01-01"], /not in the future/],
    [["create", "--origins", "example.com"], /not of the form https:/],
    [["create", "--rate-limit", "many"], /whole number/],
    [["revoke", "0123"], /no key with the id "0123"/],
  ])("%j is refused", async (args, message) => {
    const result = await runCommand(["keys", ...args], { cwd: temporaryDirectory() });
    expect(result).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  });
});
