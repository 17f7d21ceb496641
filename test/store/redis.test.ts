import { describe, expect, onTestFinished, test } from "vitest";
import { createLog } from "../../src/base/log.js";
import { Settings } from "../../src/base/settings.js";
import { defaultTiming } from "../../src/base/timing.js";
import { openStore } from "../../src/store/open.js";
import { HOUR, MINUTE, NOW, testClock } from "../support/api.js";
import { noRedis, startRedis } from "../support/redis.js";

const document = { collection: "c", id: "a", version: 0, value: "1" };
const eventually = (read) => expect.poll(read, { timeout: MINUTE });

async function open(url, { sandbox = false, redisSilenceMs = MINUTE } = {}) {
  const logs = [];
  const store = await openStore({
    settings: new Settings({ WORLDMON_REDIS_URL: url }, sandbox),
    dataDir: "unused",
    clock: testClock(),
    log: createLog("info", { write: (line) => logs.push(line) }),
    timing: { ...defaultTiming, redisSilenceMs },
  });
  onTestFinished(() => store.close());
  return { store, logs };
}

describe.skipIf(noRedis)("Redis", () => {
  test("a start that cannot use it says why, and keeps the password to itself", async () => {
    const redis = await startRedis("--requirepass", "right/p@ss");
    const withPassword = (password, rest = "") => `redis://:${password}@127.0.0.1:${redis.port}${rest}`;
    const refusalOf = (url) => open(url).catch((error) => error.message);

    await open(withPassword("right%2Fp%40ss", "/3"));
    expect(await refusalOf(withPassword("hunter2"))).toMatch(
      /^Cannot use Redis at 127.0.0.1:\d+ (?!.*hunter2).*WRONGPASS/,
    );
    expect(await refusalOf(redis.url)).toMatch(/NOAUTH/);
    expect(await refusalOf(withPassword("right%2Fp%40ss", "/99"))).toMatch(/DB index/);
    expect(await refusalOf(withPassword("right/p@ss"))).toMatch(/^WORLDMON_REDIS_URL: must look like (?!.*right)/);
    await redis.kill();
    expect(await refusalOf(redis.url)).toMatch(/ECONNREFUSED/);
  });

  test("settings that could lose users' data are warned of, and a later format is refused", async () => {
    const redis = await startRedis("--appendonly", "no", "--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lru");
    expect((await open(redis.url)).logs.join("")).toMatch(/appendonly.*noeviction.*WORLDMON_CACHE_MB/s);
    await redis.command("SET", "worldmon:format", 2);
    await expect(open(redis.url)).rejects.toThrow(/format 2.*Upgrade/);
  });

  test("the sandbox shares nothing with real data, and no document has a TTL to be evicted by", async () => {
    const redis = await startRedis();
    const { store, logs } = await open(redis.url);
    await store.documents.commit([{ ...document, expiresAtMs: NOW + HOUR }]);
    expect(await (await open(redis.url, { sandbox: true })).store.documents.list()).toEqual([]);
    expect(await redis.command("INFO", "keyspace")).toContain("expires=0");
    expect(logs).toEqual([]);
  });

  test("when it is full, a commit changes nothing and says so, while limits go on", async () => {
    const redis = await startRedis();
    const { store } = await open(redis.url);
    await store.documents.commit([document]);
    await redis.command("CONFIG", "SET", "maxmemory", 1);

    await expect(store.documents.commit([{ ...document, version: 1, value: "2" }])).rejects.toThrow(
      /OOM.*Nothing was changed/,
    );
    await expect(store.check()).rejects.toMatchObject({ problem: "full" });
    expect((await store.documents.list("c"))[0].value).toBe("1");
    expect([(await store.rateLimits.count("a", 1)).allowed, (await store.rateLimits.count("a", 1)).allowed]).toEqual([
      true,
      false,
    ]);
  });

  test("while it is away, waits and this node's spending still hold, and nobody gets a lease", async () => {
    const redis = await startRedis();
    const { store, logs } = await open(redis.url);
    const quota = { key: "q", limit: 2, expiresAtMs: NOW + HOUR };
    await store.documents.commit([document]);
    await store.counters.spend([quota], 1);
    await (await open(redis.url)).store.counters.holdUntil("h", NOW + HOUR);
    await store.counters.heldUntil("h");
    await redis.kill();
    await eventually(store.isUnreachable).toBe(true);

    expect([await store.counters.spend([quota], 1), await store.counters.spend([quota], 1)]).toEqual([
      undefined,
      quota,
    ]);
    expect(await store.counters.heldUntil("h")).toBe(NOW + HOUR);
    await expect(store.leases.take("l", "a", HOUR)).rejects.toMatchObject({ code: "store_unavailable" });
    await expect(store.documents.commit([{ ...document, id: "b" }])).rejects.toThrow("Nothing was changed");

    await redis.restart();
    await eventually(store.isUnreachable).toBe(false);
    expect((await store.documents.list()).map(({ id }) => id)).toEqual(["a"]);
    expect(logs.map((line) => JSON.parse(line).msg)).toEqual([expect.stringContaining("away"), "Redis is back"]);
  });

  test("a damaged record is named and kept, and a lease from before Redis's clock was set back is void", async () => {
    const redis = await startRedis();
    const { store } = await open(redis.url);
    await redis.command("HSET", "worldmon:documents:c", "a", "garbage");
    await expect(store.documents.read([document])).rejects.toThrow(/c a.* is damaged/);
    await expect(store.documents.commit([document])).rejects.toMatchObject({ problem: "damaged" });
    expect(await redis.command("HGET", "worldmon:documents:c", "a")).toBe("garbage");

    await store.leases.take("l", "a", HOUR);
    expect(await store.leases.take("l", "b", MINUTE)).toBe(false);
    await redis.command("PEXPIRE", "worldmon:lease:l", 365 * 24 * HOUR);
    expect(await store.leases.take("l", "b", MINUTE)).toBe(true);
  });

  test("when it hangs, a commit is reported as uncertain and is never sent again", async () => {
    const redis = await startRedis();
    const { store } = await open(redis.url, { redisSilenceMs: 1500 });
    await store.documents.commit([document]);
    redis.freeze();
    await expect(store.documents.commit([{ ...document, version: 1, value: "2" }])).rejects.toThrow("may or may not");
    expect(store.isUnreachable()).toBe(true);
    redis.thaw();
    await eventually(store.isUnreachable).toBe(false);
    const [, calls] = [...(await redis.command("INFO", "commandstats")).matchAll(/cmdstat_hget:calls=(\d+)/g)][0];
    expect(Number(calls)).toBeLessThanOrEqual(2);
  });
});
