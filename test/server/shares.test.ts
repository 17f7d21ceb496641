import { describe, expect, test, vi } from "vitest";
import { spendShare } from "../../src/store/shares.js";
import { EndpointQueue } from "../../src/upstream/endpoint-queue.js";
import { issueKey, QUAKES_PATH } from "../support/access.js";
import { DAY, everyCredential, MINUTE, NOW, sourceOf, startApi } from "../support/api.js";
import { completion } from "../support/completions.js";
import { conformance } from "../support/stores.js";

const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

async function withTwoKeys(options) {
  const api = await startApi(options);
  const terms = { scopes: ["read", "write", "ai"] };
  return { ...api, greedy: (await issueKey(api, terms)).headers, other: (await issueKey(api, terms)).headers };
}

conformance("shares", (test) => {
  test("each caller gets nine tenths of what the others left, over two processes", async ({ store, other }) => {
    const budget = { key: "budget", limit: 100, expiresAtMs: NOW + MINUTE };
    const take = async (account, times) => {
      const spend = (index) => spendShare([store, other][index % 2].counters, [budget], account, 1);
      const refusals = (await Promise.all(range(times).map(spend))).filter(Boolean);
      return [times - refusals.length, refusals[0].isShare];
    };
    expect(await take("a", 100)).toEqual([90, true]);
    expect(await take("b", 12)).toEqual([9, true]);
    expect(await take("c", 3)).toEqual([1, false]);
  });
});

test("in a queue, shared feeds go first and callers take turns", async () => {
  const queue = new EndpointQueue({ concurrency: 1 });
  const started = [];
  const accounts = ["a", "a", "a", "a", "b", "b", undefined];
  await Promise.all(accounts.map((account) => queue.take(account, async () => started.push(account ?? "shared"))));
  expect(started).toEqual(["a", "shared", "a", "b", "a", "b", "a"]);
});

test("250 invented symbols leave room in Yahoo's queue, and another caller is served ahead of them", async () => {
  const { call, app, upstream, greedy, other, logs } = await withTwoKeys();
  const queued = vi.spyOn(app.upstream, "fetch");
  const { open, opened } = gate();
  upstream.answer("yahoo", () => opened);
  upstream.answer(/chart\/ZZ/, () =>
    opened.then(() => ({ status: 404, body: '{"chart":{"error":{"code":"Not Found"}}}' })),
  );
  const quotes = (symbols, headers) => call("market/list-market-quotes", { symbols }, headers);
  const flood = range(5).map((batch) =>
    quotes(
      range(50, batch * 50).map((n) => `ZZ${n}`),
      greedy,
    ),
  );
  await vi.waitFor(() => expect(queued).toHaveBeenCalledTimes(250), 20_000);
  const reply = quotes(["IBM"], other);
  await vi.waitFor(() => expect(queued).toHaveBeenCalledTimes(251), 20_000);
  open();

  expect((await reply).body.quotes).toMatchObject([{ symbol: "IBM" }]);
  expect(JSON.stringify(await Promise.all(flood))).toContain("your share of its queue is used up; try again in 5 s");
  // Three run at once, and nine tenths of 200 wait.
  expect(upstream.requestsTo(/chart\/ZZ/)).toHaveLength(183);
  expect(upstream.requests.findIndex(({ url }) => url.href.includes("IBM"))).toBeLessThan(20);
  expect(logs.join()).not.toContain("feed failed");
});

describe("a registry's quota", () => {
  const hex = (n) => (0xae0000 + n).toString(16);
  const env = { WORLDMON_DISABLED_PROVIDERS: "hexdb" };

  async function exhaust({ call, upstream }, greedy, other) {
    for (const from of [0, 100, 200])
      await call("military/get-aircraft-details-batch", { icao24s: range(100, from).map(hex) }, greedy);
    // The 231st is refused, as 231 + 230 / 9 is over 256.
    expect(upstream.requestsTo("adsbdb")).toHaveLength(230);

    const refused = await call("military/get-aircraft-details", { icao24: hex(400) }, greedy);
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "60"]);
    expect(refused.body.message).toContain("your share of its quota is used up; try again in 60 s");
    const served = await call("military/get-aircraft-details", { icao24: hex(400) }, other);
    expect(sourceOf(served.body, "adsbdb").state).toBe("FRESH");
  }

  test("is shared by key, and one caller's refusal does not bind the next", async () => {
    const api = await withTwoKeys({ env });
    await exhaust(api, api.greedy, api.other);
  });

  test("is shared by address among callers without a key", async () => {
    const api = await startApi({ env: { ...env, WORLDMON_TRUSTED_PROXIES: "127.0.0.1" }, allowAnonymous: true });
    await issueKey(api);
    await exhaust(api, { "x-forwarded-for": "192.0.2.1" }, { "x-forwarded-for": "192.0.2.2" });
  });
});

test("one key cannot spend the day's tokens, even on a question that another asks at the same time", async () => {
  const env = { ...everyCredential, WORLDMON_LLM_DAILY_TOKENS: "50000" };
  const { ok, upstream, greedy, other } = await withTwoKeys({ env });
  upstream.answer("", completion("Text", { total_tokens: 2000 }));
  const summarise = (n, headers) =>
    ok("news/summarize-article", { provider: "cloud", headlines: [`Story ${n}`] }, headers);
  for (const n of range(24)) await summarise(n, greedy);
  // After 22, 44,000 are spent and a ninth of that must stay free, which leaves less than an answer's 1,200.
  expect(upstream.requests).toHaveLength(22);
  expect((await summarise(30, greedy)).reason).toBe(
    "cloud: your share of its daily token budget (WORLDMON_LLM_DAILY_TOKENS) is used up; try again in 42000 s.",
  );
  const [, served] = await Promise.all([summarise(31, greedy), summarise(31, other)]);
  expect(served).toMatchObject({ fallback: false, summary: "Text" });
});

test("an export waits for its allowance before each page that fetches", async () => {
  const { app, url, clock, upstream } = await startApi({ env: { WORLDMON_RATE_LIMIT: "5" } });
  const counted = vi.spyOn(app.store.rateLimits, "count");
  const refusals = () => counted.mock.results.filter(({ value }) => !value.allowed).length;
  // The allowance of one then comes back a second after the first page.
  upstream.answer("usgs", () => void (upstream.requests.length === 1 && clock.advance({ seconds: 59 })));
  const leave = new AbortController();
  const query = `start=${NOW - 400 * DAY}&end=${NOW - 40 * DAY}&_format=ndjson`;
  const response = await fetch(`${url}${QUAKES_PATH}?${query}`, { signal: leave.signal });
  const read = response.text().catch(() => "left");

  await vi.waitFor(() => expect(refusals()).toBeGreaterThan(0), 20_000);
  const calls = upstream.requests.length;
  expect(calls).toBeLessThanOrEqual(8);
  clock.advance({ seconds: 2 });
  await vi.waitFor(() => expect(upstream.requests.length).toBeGreaterThan(calls), 20_000);
  leave.abort();
  expect(await read).toBe("left");
});

describe("baselines", () => {
  const [RECORD, LIST, DELETE] = ["record-baseline-snapshot", "list-baselines", "delete-baseline"].map(
    (name) => `infrastructure/${name}`,
  );
  const batchOf = (regions) => ({
    updates: regions.map((region) => ({ type: "news", region: `${region}`, count: 4 })),
  });
  /** As the first release stored them. */
  const storeUnowned = ({ store }, regions) => {
    const value = JSON.stringify({ format: 1, samples: 1, mean: 2, m2: 0 });
    return store.documents.commit(
      regions.map((region) => ({ collection: "baselines", id: JSON.stringify(["news", region]), version: 0, value })),
    );
  };

  test("one key cannot take every place, and a deletion gives one back", async () => {
    const { app, ok, greedy, other } = await withTwoKeys();
    await storeUnowned(
      app,
      range(9980).map((n) => `old-${n}`),
    );
    expect(await ok(RECORD, batchOf(range(20)), greedy)).toEqual({
      updated: 18,
      error: expect.stringContaining(
        "updates[18] would start a baseline, and your share of the server's 10000 is used up.",
      ),
    });
    expect(await ok(DELETE, { type: "news", region: "0" }, greedy)).toEqual({ deleted: true });
    expect((await ok(RECORD, batchOf(["a", "b", "1"]), greedy)).updated).toBe(2);
    expect(await ok(RECORD, batchOf(["theirs"]), other)).toEqual({ updated: 1, error: "" });
  });

  test("a walk gives each baseline once, and a filtered page ends after a thousand", async () => {
    const { app, ok, greedy } = await withTwoKeys();
    const old = range(1500).map((n) => `old-${1000 + n}`);
    await storeUnowned(app, old);
    await ok(RECORD, batchOf(["p", "q", "r"]), greedy);
    expect(await ok(LIST, { mine: true }, greedy)).toMatchObject({ baselines: [], pagination: { has_more: true } });
    async function regions(fields) {
      const { baselines, pagination } = await ok(LIST, fields, greedy);
      const rest = pagination.has_more ? await regions({ ...fields, cursor: pagination.cursor }) : [];
      return [...baselines.map(({ region }) => region), ...rest];
    }
    expect(await regions({ mine: true, page_size: 2 })).toEqual(["p", "q", "r"]);
    expect(await regions({ page_size: 501 })).toEqual([...old, "p", "q", "r"]);
  });

  test("every key lists and adds to all, and deletes only its own", async () => {
    const { app, ok, call, greedy, other } = await withTwoKeys();
    await storeUnowned(app, ["old"]);
    await ok(RECORD, batchOf(["own", "old"]), greedy);
    await ok(RECORD, batchOf(["own"]), other);
    const own = { type: "news", region: "own", sample_count: 2, mean: 4, mine: true };
    expect((await ok(LIST, {}, greedy)).baselines).toEqual([
      { type: "news", region: "old", sample_count: 2, mean: 3, mine: false },
      own,
    ]);
    expect((await ok(LIST, { mine: true }, greedy)).baselines).toEqual([own]);
    for (const region of ["own", "old"]) expect((await call(DELETE, { type: "news", region }, other)).status).toBe(403);
    expect((await call(DELETE, { type: "news" }, greedy)).status).toBe(400);
    expect(await ok(DELETE, { type: "news", region: "OWN" }, greedy)).toEqual({ deleted: true });
    expect(await ok(DELETE, { type: "news", region: "own" }, greedy)).toEqual({ deleted: false });
  });

  test("the operator deletes one that has no owner", async () => {
    const { app, ok } = await startApi();
    await storeUnowned(app, ["old"]);
    expect(await ok(DELETE, { type: "news", region: "old" })).toEqual({ deleted: true });
    expect((await ok(LIST)).baselines).toEqual([]);
  });

  test("one key cannot take every idempotency key", async () => {
    const { app, call, greedy, other } = await withTwoKeys();
    const { documents } = app.store;
    const count = documents.count.bind(documents);
    vi.spyOn(documents, "count").mockImplementation(
      async (collection) => (await count(collection)) + (collection === "baseline-receipts" ? 99_990 : 0),
    );
    const send = (n, headers) => call(RECORD, batchOf(["a"]), { ...headers, "idempotency-key": `${n}` });
    for (const n of range(9)) expect((await send(n, greedy)).status).toBe(200);
    const refused = await send(9, greedy);
    // Until 13:00 tomorrow.
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "88800"]);
    expect((await send(0, greedy)).status).toBe(200);
    expect((await send(0, other)).status).toBe(200);
  });
});
