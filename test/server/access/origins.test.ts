import { expect, test } from "vitest";
import { normalOrigin, Origins } from "../../../src/server/access/origins.js";
import { dayQuery, issueKey, QUAKES, QUAKES_PATH, rawRequest } from "../../support/access.js";
import { startApi } from "../../support/api.js";

const [A, B, PAGE] = ["https://a.example", "https://b.example", "https://page.example"];
const KEY = "a-long-key-from-the-environment";
const env = { WORLDMON_ALLOWED_ORIGINS: `${A}, ${B}`, WORLDMON_API_KEYS: KEY };
const today = dayQuery();
const preflight = (url, origin, asked = "x-api-key") =>
  rawRequest(
    url,
    { origin, "access-control-request-method": "POST", "access-control-request-headers": asked },
    "OPTIONS",
  );

test.each([
  ["https://app.example.com", true],
  ["https://a.b.example.com", true],
  ["https://example.com", false],
  ["https://.example.com", false],
  ["https://badexample.com", false],
  ["https://app.example.com.other.example", false],
  ["https://other.example/.example.com", false],
  ["http://app.example.com", false],
  ["https://app.example.com:8443", false],
  ["null", false],
])("https://*.example.com and %s: %s", (origin, matches) => {
  expect(new Origins(["https://*.example.com"]).has(origin)).toBe(matches);
});

test.each([
  ["HTTPS://App.Example.com:443/", "https://app.example.com"],
  ["https://*.bücher.example", "https://*.xn--bcher-kva.example"],
  ["http://localhost:5173", "http://localhost:5173"],
  ["example.com", undefined],
  ["https://example.com/app", undefined],
  ["https://app*.example.com", undefined],
])("the pattern %s is read as %s", (text, normal) => expect(normalOrigin(text)).toBe(normal));

test("each origin can read the same URL, and its 401 and 429", async () => {
  const { call } = await startApi({ env: { ...env, WORLDMON_RATE_LIMIT: "3" } });
  const seen = [];
  for (const [origin, key] of [
    [A, KEY],
    [B, KEY],
    [A, KEY],
    [B, "wrong"],
    [A, KEY],
  ]) {
    const { status, headers } = await call(QUAKES, today, { origin, "x-api-key": key });
    seen.push([status, headers.get("access-control-allow-origin")]);
    expect(headers.get("vary")).toContain("Origin");
    expect(headers.get("access-control-expose-headers")).toMatch(/ETag.*RateLimit.*Retry-After/);
  }
  expect(seen).toEqual([
    [200, A],
    [200, B],
    [200, A],
    [401, B],
    [429, A],
  ]);
});

test("another origin is refused before its key is looked at, and may read nothing", async () => {
  const { call, url } = await startApi({ env });
  const { status, headers, body } = await call(QUAKES, today, { origin: PAGE });
  expect([status, body.error, headers.get("access-control-allow-origin")]).toEqual([403, "origin_not_allowed", null]);
  expect((await preflight(url + QUAKES_PATH, PAGE)).status).toBe(403);
});

test("a preflight needs no key, costs nothing, and allows the headers of every protocol", async () => {
  const { url } = await startApi({ env: { ...env, WORLDMON_RATE_LIMIT: "1" } });
  const asked =
    "authorization,connect-protocol-version,content-type,grpc-timeout,idempotency-key,if-none-match,last-event-id,mcp-protocol-version,x-api-key,x-grpc-web";
  for (const path of [QUAKES_PATH, "/worldmon.seismology.v1.SeismologyService/ListEarthquakes", "/mcp"]) {
    expect(await preflight(url + path, A, asked)).toMatchObject({
      status: 204,
      headers: { "access-control-allow-origin": A, "access-control-allow-headers": asked },
    });
  }
});

test("the server's own origin always passes, and localhost's only while it is open", async () => {
  const open = await startApi();
  const keyed = await startApi({ env });
  const statusOf = async (api, origin) => (await api.call(QUAKES, today, { origin, "x-api-key": KEY })).status;
  expect(await statusOf(keyed, keyed.url)).toBe(200);
  expect(await statusOf(keyed, "http://localhost:5173")).toBe(403);
  expect(await statusOf(open, "http://localhost:5173")).toBe(200);
  expect(await statusOf(open, "http://localhost.example")).toBe(403);
  expect(await statusOf(open, "null")).toBe(403);
});

test("a key with origins works from those alone, and they open nothing to other keys", async () => {
  const api = await startApi({ env, timing: { keysKeptMs: 0 } });
  const { headers } = await issueKey(api, { origins: [PAGE] });
  const statusWith = async (more) => (await api.call(QUAKES, today, { ...headers, ...more })).status;

  expect((await preflight(api.url + QUAKES_PATH, PAGE)).status).toBe(204);
  expect(await statusWith({ origin: PAGE })).toBe(200);
  expect(await statusWith({ referer: `${PAGE}/map` })).toBe(200);
  expect(await statusWith({ origin: A })).toBe(403);
  expect(await statusWith({})).toBe(403);
  expect(await statusWith({ origin: PAGE, "x-api-key": KEY })).toBe(403);
});
