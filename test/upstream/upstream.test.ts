import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import manifest from "../../package.json";
import { Settings } from "../../src/base/settings.js";
import { defineFeed } from "../../src/feeds/feed.js";
import { json } from "../../src/sandbox/sample.js";
import { defineProvider } from "../../src/upstream/provider.js";
import { contact } from "../../src/upstream/user-agent.js";
import { DAY, MINUTE, startApi, temporaryDirectory } from "../support/api.js";
import { HANDLED } from "../support/gateway.js";

function feedOf({ endpoint, provider, ...feed } = {}) {
  return defineFeed({
    id: "example/numbers",
    provider: defineProvider({ id: "example", commercialUse: "allowed", ...provider }),
    freshForMs: () => 10 * MINUTE,
    probe: () => "a",
    async load(key, io) {
      const request = {
        endpoint: { id: "api", baseUrl: "https://api.example.com/", ...endpoint },
        path: key,
        headers: { "x-key": "k" },
      };
      return { value: await io.json(request, z.number()), read: 1 };
    },
    ...feed,
  });
}

async function start(options) {
  const api = await startApi(options);
  api.upstream.answer("", json(7));
  return { ...api, read: (feed, key = "a") => api.app.feeds.read(feed, key) };
}

test.each([
  [503, 2],
  [404, 1],
  [429, 1],
])("a %d is tried %d times", async (status, tries) => {
  const { read, upstream } = await start();
  upstream.failAllWith(status);
  await read(feedOf());
  expect(upstream.requests).toHaveLength(tries);
});

test("Retry-After holds every call to the endpoint until it ends, across a restart", async () => {
  const dataDir = temporaryDirectory();
  const before = await start({ dataDir });
  before.upstream.answer("", { status: 429, headers: { "retry-after": "22688" }, body: "" });
  await before.read(feedOf());
  await before.close();

  const { read, upstream, clock } = await start({ dataDir });
  clock.advance({ seconds: 22_687 });
  expect((await read(feedOf(), "b")).failure.kind).toBe("rate_limited");
  expect(upstream.requests).toEqual([]);
  clock.advance({ seconds: 1 });
  expect((await read(feedOf(), "b")).snapshot.value).toBe(7);
});

test("five failures open an endpoint's breaker, not its neighbour's, and a success closes it", async () => {
  const { read, upstream, clock } = await start();
  const feed = feedOf({ endpoint: { retry: false } });
  upstream.fail("/bad");
  for (const key of ["bad1", "bad2", "bad3", "bad4", "bad5"]) await read(feed, key);
  expect((await read(feed, "good")).failure.message).toContain("calls are paused");
  expect(upstream.requests).toHaveLength(5);
  expect((await read(feedOf({ endpoint: { id: "files" } }), "other")).snapshot.value).toBe(7);
  clock.advance({ seconds: 30 });
  expect([(await read(feed, "good")).snapshot.value, (await read(feed, "better")).snapshot.value]).toEqual([7, 7]);
});

test("a quota survives a restart, reserves what a feed's share leaves, and renews with its window", async () => {
  const dataDir = temporaryDirectory();
  const provider = { quotas: () => [{ calls: 4, perMs: DAY }] };
  const [greedy, other] = [feedOf({ provider, quotaShare: 0.5 }), feedOf({ provider, id: "example/other" })];
  const kinds = async ({ read }, feed, keys) =>
    (await Promise.all(keys.map((key) => read(feed, key)))).map(({ failure }) => failure?.kind).sort();
  const before = await start({ dataDir });
  expect(await kinds(before, greedy, ["a", "b", "c"])).toEqual(["not_attempted", undefined, undefined]);
  await before.close();

  const after = await start({ dataDir });
  expect(await kinds(after, other, ["a", "b", "c"])).toEqual(["not_attempted", undefined, undefined]);
  after.clock.advance({ days: 1 });
  expect(await kinds(after, other, ["d"])).toEqual([undefined]);
});

test("a full queue refuses at once", async () => {
  const { read, upstream } = await start();
  const feed = feedOf({ endpoint: { concurrency: 1, maxQueue: 1 }, lookup: true });
  upstream.answer("", () => HANDLED);
  const first = await Promise.race(["a", "b", "c"].map((key) => read(feed, key)));
  expect(first.failure.message).toBe("too many requests are waiting for it");
});

test("paced calls wait for their interval", async () => {
  const { app, read, upstream } = await start({ timing: { paced: true } });
  const feed = feedOf({ endpoint: { minIntervalMs: DAY } });
  await read(feed, "a");
  expect((await app.feeds.read(feed, "b", { waitMs: 50 })).failure.kind).toBe("warming_up");
  expect(upstream.requests).toHaveLength(1);
});

test("the size cap counts decompressed bytes", async () => {
  const { read, upstream } = await start();
  const zipped = (spaces) => ({ headers: { "content-encoding": "gzip" }, body: gzipSync(`${" ".repeat(spaces)}7`) });
  upstream.answer("/fits", zipped(99_999));
  upstream.answer("/bomb", zipped(100_000));
  const feed = feedOf({ endpoint: { maxBytes: 100_000 } });
  expect((await read(feed, "fits")).snapshot.value).toBe(7);
  expect((await read(feed, "bomb")).failure.message).toBe("reply is larger than 100000 bytes");
});

test("a redirect to another host goes without our credentials, and only to public https", async () => {
  const { read, upstream } = await start();
  upstream.answer("/moved", { status: 302, headers: { location: "https://files.example.org/x" }, body: "" });
  upstream.answer("/inward", { status: 302, headers: { location: upstream.url }, body: "" });
  expect((await read(feedOf(), "moved")).snapshot.value).toBe(7);
  expect(upstream.requests.map(({ headers }) => headers["x-key"])).toEqual(["k", undefined]);
  expect((await read(feedOf(), "inward")).failure.message).toContain("not public https");
});

test("a feed in use is refreshed before it is due, and one that nobody reads is left alone", async () => {
  const { app, read, upstream, clock } = await start();
  const feed = feedOf();
  const refresh = async (minutes) => {
    clock.advance({ minutes });
    app.feeds.refreshDue();
    await app.feeds.idle();
    return upstream.requests.length;
  };
  await read(feed);
  await read(feed);
  expect([await refresh(8), await refresh(1), await refresh(60)]).toEqual([1, 2, 2]);
});

test("while a refresh hangs, requests take the old copy", async () => {
  const { read, upstream, clock, timing } = await start();
  const feed = feedOf();
  await read(feed);
  timing.refreshWaitMs = 10;
  upstream.answer("", () => HANDLED);
  clock.advance({ minutes: 11 });
  expect(await read(feed)).toMatchObject({ snapshot: { value: 7 }, failure: { kind: "warming_up" } });
  await vi.waitUntil(() => upstream.requests.length === 2, 60_000);
});

test("a copy that is too old to be of use is not served", async () => {
  const { read, upstream, clock } = await start();
  const feed = feedOf({ keepForMs: DAY });
  await read(feed);
  upstream.failAllWith(500);
  clock.advance({ days: 1 });
  expect((await read(feed)).snapshot).toBeUndefined();
});

test("a one-letter key leaves other providers' notes and errors alone, and goes from its own provider's", async () => {
  const { read, upstream } = await start({ env: { WORLDMON_LLM_LOCAL_KEY: "a" } });
  const note = "Complete for NAVAREA IV and XII; a selection elsewhere.";
  expect((await read(feedOf({ load: async () => ({ value: 7, read: 1, note }) }))).snapshot.note).toBe(note);

  upstream.answer("", { status: 401, body: "bad token: a" });
  expect((await read(feedOf(), "b")).failure.message).toBe("answered 401 (bad token: a)");
  const own = feedOf({ id: "llm/numbers", provider: { id: "llm" } });
  expect((await read(own)).failure.message).toBe("answered 401 (bad token: KEY)");
});

test.each([
  [{}, `worldmon/${manifest.version} (self-hosted open data API)`],
  [{ WORLDMON_CONTACT: " ops@example.com " }, `worldmon/${manifest.version} (+ops@example.com)`],
  [{ WORLDMON_CONTACT: "https://example.com/about" }, `worldmon/${manifest.version} (+https://example.com/about)`],
  [{ WORLDMON_CONTACT: "ops@example.com", WORLDMON_USER_AGENT: "mine/2" }, "mine/2"],
])("with %j a request has an Accept and the User-Agent %s", async (env, userAgent) => {
  const { read, upstream } = await start({ env });
  await read(feedOf());
  expect(upstream.requests[0].headers).toMatchObject({ accept: "*/*", "user-agent": userAgent });
});

test.each([
  ["example.com", "must be an email address, or a URL"],
  ["Ops <ops@example.com>", "must be an email address, or a URL"],
  ["https://example.com/a\r\nx-key: 1", "must be"],
  ["https://example.com/a)", "must be ASCII, without"],
  ["https://me:pw@example.com", "must not hold a user name or password"],
])("the contact %j is refused", (text, cause) => {
  expect(() => new Settings({ WORLDMON_CONTACT: text }, false).get(contact)).toThrow(`WORLDMON_CONTACT: ${cause}`);
});

const NEEDS_CONTACT = { needsContact: true };
const CLOUD = "block cloud addresses";

test.each([
  [NEEDS_CONTACT, {}, 403, "set WORLDMON_CONTACT"],
  [NEEDS_CONTACT, {}, "stall", "set WORLDMON_CONTACT"],
  [
    NEEDS_CONTACT,
    { WORLDMON_CONTACT: "ops@example.com", WORLDMON_USER_AGENT: "mine/2" },
    403,
    "to WORLDMON_USER_AGENT",
  ],
  [NEEDS_CONTACT, { WORLDMON_CONTACT: "ops@example.com" }, 403, undefined],
  [NEEDS_CONTACT, { WORLDMON_USER_AGENT: "mine/2 (ops@example.com)" }, 403, undefined],
  [NEEDS_CONTACT, {}, 404, undefined],
  [NEEDS_CONTACT, {}, 502, undefined],
  [{ blocksCloudAddresses: true }, {}, 403, CLOUD],
  [{ blocksCloudAddresses: { endpoint: "api" } }, {}, "stall", CLOUD],
  [{ blocksCloudAddresses: { endpoint: "files" } }, {}, 403, undefined],
  [{ blocksCloudAddresses: true }, {}, 401, undefined],
  [{}, {}, 403, undefined],
])("a provider that is %j, with %j, fails with %s and the hint %s", async (provider, env, status, hint) => {
  const { read, upstream } = await start({ env });
  const stalls = status === "stall";
  upstream.answer("", stalls ? () => HANDLED : { status, body: "" });
  const { failure } = await read(feedOf({ provider, endpoint: stalls ? { timeoutMs: 20 } : {} }));
  expect(failure.message.split("; ")).toEqual([
    stalls ? "timed out after 0.02 s" : `answered ${status}`,
    ...(hint ? [expect.stringContaining(hint)] : []),
  ]);
});

test.each([
  ["ECONNRESET", true],
  ["ECONNREFUSED", false],
  ["ENOTFOUND", false],
  // What undici throws when a proxy refuses the tunnel.
  ["UND_ERR_ABORTED", false],
])("a contact is suggested after %s: %s", async (code, isSuggested) => {
  const send = () => Promise.reject(Object.assign(new Error("failed"), { code }));
  const { read } = await start({ wrapTransport: (transport) => ({ ...transport, send }) });
  const { message } = (await read(feedOf({ provider: NEEDS_CONTACT }))).failure;
  expect(message).toContain(`cannot be reached (${code})`);
  expect(message.includes("WORLDMON_CONTACT")).toBe(isSuggested);
});
