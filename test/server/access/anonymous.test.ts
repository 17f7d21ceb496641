import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { issueKey, QUAKES, QUAKES_PATH, rawRequest, withScope } from "../../support/access.js";
import { queryOf, startApi, temporaryDirectory } from "../../support/api.js";
import { TODAY } from "../../support/quakes.js";
import { noRedis, startRedis } from "../../support/redis.js";

const write = async ({ call }, headers) =>
  (await call("infrastructure/record-baseline-snapshot", { updates: [{ type: "news", count: 1 }] }, headers)).status;
const read = async ({ call }) => (await call("infrastructure/get-temporal-baseline", { type: "news" })).status;

test.each([false, true])("read-only access needs no key to exist (with the older flag: %s)", async (allowAnonymous) => {
  const api = await startApi({ allowAnonymousRead: true, allowAnonymous });
  expect([await read(api), await write(api), await write(api, { "x-api-key": "wrong" })]).toEqual([200, 401, 401]);
  expect(() => api.app.authenticator.checkListening("0.0.0.0")).not.toThrow();
  expect(await write(api, (await issueKey(api, { scopes: ["write"] })).headers)).toBe(200);
});

test("losing data.db does not turn anonymous reading into writing, until the mark is deleted", async () => {
  const dataDir = temporaryDirectory();
  const start = () => startApi({ dataDir, allowAnonymous: true, timing: { keysKeptMs: 0 } });
  const first = await start();
  expect(await write(first)).toBe(200);
  await issueKey(first);
  expect(await write(first)).toBe(401);
  await first.close();

  for (const file of readdirSync(dataDir)) if (file.startsWith("data.db")) rmSync(join(dataDir, file));
  const second = await start();
  expect([await read(second), await write(second)]).toEqual([200, 401]);
  expect(second.logs.join()).toContain(join(dataDir, "keys-existed"));
  await second.close();

  rmSync(join(dataDir, "keys-existed"));
  expect(await write(await start())).toBe(200);
});

test.skipIf(noRedis)("nor does flushing Redis, on a node that restarts or on a new one", async () => {
  const redis = await startRedis();
  const options = { env: { WORLDMON_REDIS_URL: redis.url }, allowAnonymous: true, timing: { keysKeptMs: 0 } };
  const dataDir = join(temporaryDirectory(), "absent");
  const first = await startApi({ ...options, dataDir });
  await issueKey(first);
  expect(await write(first)).toBe(401);
  await redis.command("FLUSHALL");
  expect(await write(await startApi({ ...options, dataDir }))).toBe(401);
  expect(await write(first)).toBe(401);
  expect(await write(await startApi({ ...options, dataDir: temporaryDirectory() }))).toBe(401);
});

test.each([
  ["read", { "sec-fetch-site": "cross-site" }, 200],
  ["ai", { "sec-fetch-site": "cross-site" }, 403],
  ["write", { "sec-fetch-site": "cross-site" }, 403],
  ["ai", { "sec-fetch-site": "cross-site", origin: "https://app.example.com" }, 200],
  ["ai", { "sec-fetch-site": "same-origin" }, 200],
  ["ai", { "sec-fetch-site": "none" }, 200],
])("a GET that needs %s, with %j, gets %i", async (scope, headers, status) => {
  const env = { WORLDMON_ALLOWED_ORIGINS: "https://app.example.com" };
  const { url, ok } = await startApi({ env, sandbox: true, domains: [withScope(scope)] });
  await ok(QUAKES, TODAY);
  const message = queryOf({ encoding: "json", message: JSON.stringify(TODAY) });
  const rpc = `/worldmon.seismology.v1.SeismologyService/ListEarthquakes?${message}`;
  for (const path of [`${QUAKES_PATH}?${queryOf(TODAY)}`, rpc])
    expect((await rawRequest(url + path, headers)).status).toBe(status);
});

test("another site cannot force a refresh", async () => {
  const { app, url, upstream } = await startApi();
  const { route } = app.operations.find(({ method }) => method.input.field.forceRefresh);
  const { status } = await rawRequest(`${url}${route.path}?force_refresh=true`, { "sec-fetch-site": "cross-site" });
  expect([status, upstream.requests]).toEqual([403, []]);
});
