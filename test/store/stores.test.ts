// One suite for both stores. `open` gives another handle on the same data, as a second process would have.
import { describe, expect, onTestFinished, test } from "vitest";
import { createLog } from "../../src/base/log.js";
import { openRedisStore } from "../../src/store/redis/index.js";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { transact } from "../../src/store/transact.js";
import { HOUR, MINUTE, NOW, temporaryDirectory, testClock } from "../support/api.js";
import { noRedis, startRedis } from "../support/redis.js";

const cacheBytes = { shared: 100_000, lookup: 50_000 };
const KINDS = {
  async SQLite(clock) {
    const directory = temporaryDirectory();
    return async () => openSqliteStore({ directory, clock, cacheBytes });
  },
  async Redis(clock) {
    const { url } = await startRedis();
    return () => openRedisStore({ url, prefix: "t:", clock, cacheBytes, log: createLog("silent"), silenceMs: MINUTE });
  },
};
const at = (id, collection = "c") => ({ collection, id });

describe.for(Object.keys(KINDS))("%s", (kind) => {
  const it = (name, body) =>
    test.skipIf(kind === "Redis" && noRedis)(name, async () => {
      const clock = testClock();
      const open = await KINDS[kind](clock);
      const [store, other] = [await open(), await open()];
      onTestFinished(() => Promise.all([store.close(), other.close()]));
      await body({ store, other, clock });
    });

  it("the cache keeps any bytes until they expire", async ({ store, other, clock }) => {
    const bytes = Uint8Array.from({ length: 258 }, (_, index) => index).subarray(1);
    await store.cache.write("k", new Uint8Array(1), "shared", NOW + MINUTE);
    await store.cache.write("k", bytes, "shared", NOW + HOUR);
    clock.advance({ ms: HOUR - 1 });
    expect([...(await other.cache.read("k"))]).toEqual([...bytes]);
    clock.advance({ ms: 1 });
    expect([await other.cache.read("k"), await other.cache.read("never")]).toEqual([undefined, undefined]);
  });

  it("each share of the cache is bounded in bytes, and the oldest goes first", async ({ store }) => {
    const write = (key, share) => store.cache.write(key, new Uint8Array(10_000), share, NOW + HOUR);
    await write("feed", "shared");
    for (let index = 0; index < 20; index++) await write(`query ${index}`, "lookup");
    for (let index = 0; index < 20; index++) await write("rewritten", "shared");

    const kept = [];
    for (let index = 0; index < 20; index++) if (await store.cache.read(`query ${index}`)) kept.push(index);
    expect(kept).toEqual([16, 17, 18, 19]);
    expect(await store.cache.read("feed")).toHaveLength(10_000);
  });

  it("spending is all or nothing, takes fractions and refunds, and ends with its window", async ({
    store,
    other,
    clock,
  }) => {
    const day = { key: "day", limit: 10, expiresAtMs: NOW + HOUR };
    const minute = { key: "minute", limit: 3, expiresAtMs: NOW + MINUTE };
    const results = await Promise.all([store, other, store, other].map((own) => own.counters.spend([day, minute], 1)));
    expect(results.filter(Boolean)).toEqual([minute]);
    await store.counters.spend([day], 0.5);
    await store.counters.spend([day], -2);
    expect([await other.counters.spent("day"), await other.counters.spent("minute")]).toEqual([1.5, 3]);
    clock.advance({ minutes: 1 });
    expect(await other.counters.spend([day, { ...minute, expiresAtMs: NOW + 2 * MINUTE }], 3)).toBeUndefined();
    expect([await store.counters.spent("day"), await store.counters.spent("minute")]).toEqual([4.5, 3]);
  });

  it("uses are counted over a sliding minute", async ({ store, clock }) => {
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: true, remaining: 1, resetSeconds: 60 });
    clock.advance({ seconds: 59 });
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: true, remaining: 0, resetSeconds: 1 });
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: false, remaining: 0, resetSeconds: 1 });
    expect(await store.rateLimits.count("b", 2)).toMatchObject({ allowed: true });
    clock.advance({ seconds: 1 });
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: true, remaining: 0, resetSeconds: 59 });
  });

  it("a lease has one holder until it is released or lapses", async ({ store, other, clock }) => {
    expect([await store.leases.take("l", "a", HOUR), await other.leases.take("l", "b", HOUR)]).toEqual([true, false]);
    await other.leases.release("l", "b");
    expect([await other.leases.take("l", "b", HOUR), await store.leases.take("l", "a", HOUR)]).toEqual([false, true]);
    await store.leases.release("l", "a");
    expect(await other.leases.take("l", "b", 5)).toBe(true);
    clock.advance({ ms: 5 });
    await expect.poll(() => store.leases.take("l", "a", HOUR), { timeout: MINUTE }).toBe(true);
  });

  it("a wait is never shortened, and ends", async ({ store, other, clock }) => {
    await store.counters.holdUntil("h", NOW + HOUR);
    await other.counters.holdUntil("h", NOW + MINUTE);
    expect(await other.counters.heldUntil("h")).toBe(NOW + HOUR);
    clock.advance({ hours: 1 });
    expect(await other.counters.heldUntil("h")).toBeUndefined();
  });

  it("a commit applies every change or none", async ({ store, other }) => {
    expect(await store.documents.commit([{ ...at("a"), version: 0, value: "1" }])).toBe(true);
    const newB = { ...at("b"), version: 0, value: "2" };
    expect(await other.documents.commit([newB, { ...at("a"), version: 0, value: "3" }])).toBe(false);
    expect(await store.documents.read([at("b"), at("a")])).toEqual([undefined, { ...at("a"), version: 1, value: "1" }]);
    expect(await other.documents.commit([newB, { ...at("a"), version: 1, value: undefined }])).toBe(true);
    expect(await store.documents.list()).toEqual([{ ...newB, version: 1 }]);
  });

  it("documents keep any text, and list by collection and the bytes of their id", async ({ store }) => {
    const places = [at("x", "b"), at("Z"), at("a b:c"), at("\uFF5E"), at("😀"), at("a", "c:d")];
    const value = JSON.stringify({ text: 'é "1 2" \\ \n \u0000 😀 \ud800' });
    await store.documents.commit(places.toReversed().map((place) => ({ ...place, version: 0, value })));
    expect(await store.documents.list()).toEqual(places.map((place) => ({ ...place, version: 1, value })));
    expect([(await store.documents.list("c")).length, await store.documents.count("c")]).toEqual([4, 4]);
    expect(await store.documents.read([at("\ud800")])).toEqual([undefined]);
  });

  it("an expired document is gone, and a new write decides its expiry", async ({ store, clock }) => {
    const brief = { version: 0, value: "1", expiresAtMs: NOW + MINUTE };
    await store.documents.commit([
      { ...at("a"), ...brief },
      { ...at("b"), ...brief },
      { ...at("c"), ...brief },
    ]);
    await store.documents.commit([{ ...at("b"), version: 1, value: "2" }]);
    expect((await store.documents.read([at("a")]))[0].expiresAtMs).toBe(NOW + MINUTE);
    clock.advance({ minutes: 1 });
    expect([await store.documents.read([at("a")]), await store.documents.count("c")]).toEqual([[undefined], 1]);
    expect(await store.documents.commit([{ ...at("a"), version: 0, value: "3" }])).toBe(true);
    expect((await store.documents.list("c")).map(({ id, value }) => id + value)).toEqual(["a3", "b2"]);
  });

  it("one commit can hold a whole backup", async ({ store }) => {
    const changes = Array.from({ length: 10_000 }, (_, id) => ({ ...at(`${id}`), version: 0, value: "1".repeat(100) }));
    expect(await store.documents.commit(changes)).toBe(true);
    expect(await store.documents.count("c")).toBe(10_000);
  });

  it("transactions from two processes lose no update", async ({ store, other }) => {
    const add = (own) => transact(own.documents, [at("n")], (step) => step.set(at("n"), (step.get(at("n")) ?? 0) + 1));
    await Promise.all(Array.from({ length: 40 }, (_, index) => add(index % 2 ? store : other)));
    expect((await store.documents.read([at("n")]))[0].value).toBe("40");
  });
});
