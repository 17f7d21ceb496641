// What every backend must do: one suite for each interface.
import { expect } from "vitest";
import { transact } from "../../src/store/transact.js";
import { DAY, HOUR, MINUTE, NOW } from "../support/api.js";
import { conformance } from "../support/stores.js";

const at = (id, collection = "c") => ({ collection, id });
const textOf = (bytes) => bytes && Buffer.from(bytes).toString();

/** Lets days pass, with `write` on each. */
async function passDays(clock, days, write) {
  for (let day = 0; day < days; day++) {
    clock.advance({ days: 1 });
    await write();
  }
}

conformance("cache", (it) => {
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
});

conformance("archive", (it) => {
  it("it keeps more than the cache could, whatever the cache evicts, until it expires", async ({
    store,
    other,
    clock,
  }) => {
    const large = Buffer.alloc(300_000, "\u00e9\0");
    await store.archive.write("k", Buffer.from("replaced"), NOW + DAY);
    await store.archive.write("k", large, NOW + HOUR);
    for (const key of ["a", "b", "k"]) await store.cache.write(key, new Uint8Array(60_000), "shared", NOW + DAY);
    expect(large.equals(await other.archive.read("k"))).toBe(true);
    clock.advance({ hours: 1 });
    expect([await other.archive.read("k"), await other.archive.read("never")]).toEqual([undefined, undefined]);
  });

  it("what was written over while the clock was a year ahead comes back", async ({ store, other, clock }) => {
    const write = (text) => store.archive.write("k", Buffer.from(text), clock.now() + 2 * DAY);
    await write("a month of learning");
    clock.advance({ days: 365 });
    await passDays(clock, 20, () => write("started again"));
    expect(textOf(await other.archive.read("k"))).toBe("started again");
    clock.advance({ days: -385 });
    expect(textOf(await other.archive.read("k"))).toBe("a month of learning");
    await write("and more");
    expect(textOf(await other.archive.read("k"))).toBe("and more");
  });

  it("an expired value is deleted once the clock has been steady for 30 days", async ({ store, clock }) => {
    await store.archive.write("k", Buffer.from("old"), NOW + HOUR);
    await passDays(clock, 30, () => store.archive.write("other", Buffer.from("x"), NOW + 99 * DAY));
    clock.advance({ days: -30 });
    expect([await store.archive.read("k"), textOf(await store.archive.read("other"))]).toEqual([undefined, "x"]);
  });
});

conformance("listing", (it) => {
  it("the archive and the counters list what has not expired", async ({ store, other, clock }) => {
    for (const [key, expiresAtMs] of Object.entries({ gone: NOW + MINUTE, "kept:é": NOW + HOUR })) {
      await store.archive.write(key, Buffer.from("x"), expiresAtMs);
      await store.counters.spend([{ key, limit: 9, expiresAtMs }], 1.5);
    }
    clock.advance({ minutes: 1 });
    const kept = { key: "kept:é", expiresAtMs: NOW + HOUR };
    expect((await other.archive.list()).filter(({ key }) => key !== "store:clock")).toEqual([kept]);
    expect(await other.counters.list()).toEqual([{ ...kept, spent: 1.5 }]);
  });
});

conformance("counters", (it) => {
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

  it("a wait is never shortened, and ends", async ({ store, other, clock }) => {
    await store.counters.holdUntil("h", NOW + HOUR);
    await other.counters.holdUntil("h", NOW + MINUTE);
    expect(await other.counters.heldUntil("h")).toBe(NOW + HOUR);
    clock.advance({ hours: 1 });
    expect(await other.counters.heldUntil("h")).toBeUndefined();
  });

  it("a clock that was a year ahead leaves today's count, and no wait", async ({ store, other, clock }) => {
    await store.counters.spend([{ key: "today", limit: 5, expiresAtMs: NOW + HOUR }], 3);
    clock.advance({ days: 365 });
    await store.counters.spend([{ key: "next year", limit: 5, expiresAtMs: clock.now() + HOUR }], 1);
    await store.counters.holdUntil("h", clock.now() + MINUTE);
    clock.advance({ days: -365 });
    expect([await other.counters.spent("today"), await store.counters.heldUntil("h")]).toEqual([3, undefined]);
    await store.counters.holdUntil("h", NOW + 30 * DAY);
    expect(await other.counters.heldUntil("h")).toBe(NOW + 7 * DAY);
  });
});

conformance("leases", (it) => {
  it("a lease has one holder until it is released or lapses", async ({ store, other, clock }) => {
    expect([await store.leases.take("l", "a", HOUR), await other.leases.take("l", "b", HOUR)]).toEqual([true, false]);
    await other.leases.release("l", "b");
    expect([await other.leases.take("l", "b", HOUR), await store.leases.take("l", "a", HOUR)]).toEqual([false, true]);
    await store.leases.release("l", "a");
    expect(await other.leases.take("l", "b", 5)).toBe(true);
    clock.advance({ ms: 5 });
    await expect.poll(() => store.leases.take("l", "a", HOUR), { timeout: MINUTE }).toBe(true);
  });

  it("one taken while the clock was a year ahead does not outlast its length", async ({ store, other, clock }) => {
    clock.advance({ days: 365 });
    await store.leases.take("l", "a", 5);
    clock.advance({ days: -365 });
    await expect.poll(() => other.leases.take("l", "b", HOUR), { timeout: MINUTE }).toBe(true);
  });
});

conformance("rate limits", (it) => {
  it("uses are counted over a sliding minute", async ({ store, clock }) => {
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: true, remaining: 1, resetSeconds: 60 });
    clock.advance({ seconds: 59 });
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: true, remaining: 0, resetSeconds: 1 });
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: false, remaining: 0, resetSeconds: 1 });
    expect(await store.rateLimits.count("b", 2)).toMatchObject({ allowed: true });
    clock.advance({ seconds: 1 });
    expect(await store.rateLimits.count("a", 2)).toEqual({ allowed: true, remaining: 0, resetSeconds: 59 });
  });

  it("a clock that is set back locks nobody out", async ({ store, clock }) => {
    await store.rateLimits.count("a", 1);
    clock.advance({ days: -365 });
    expect(await store.rateLimits.count("a", 1)).toMatchObject({ allowed: true });
  });
});

conformance("documents", (it) => {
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
    const idsAfter = async (id) => (await store.documents.listAfter("c", id, 2)).map((found) => found.id);
    expect([await idsAfter(""), await idsAfter("b"), await idsAfter("\uFF5E")]).toEqual([
      ["Z", "a b:c"],
      ["\uFF5E", "😀"],
      ["😀"],
    ]);
    expect(await store.documents.read([at("\ud800")])).toEqual([undefined]);
  });

  it("an id may hold control characters", async ({ store }) => {
    const ids = ["a", "a\0", "a\0\x01", "a\x01", "a\x01\x01", "a\x01\x02", "a\x02"];
    await store.documents.commit(ids.toReversed().map((id) => ({ ...at(id), version: 0, value: "1" })));
    expect(await store.documents.count("c")).toBe(7);
    expect(await store.documents.read([at("a\x01\x01"), at("b\0")])).toMatchObject([at("a\x01\x01"), undefined]);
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

  it("none is deleted while the clock is a year ahead", async ({ store, other, clock }) => {
    await store.documents.commit([{ ...at("a"), version: 0, value: "1", expiresAtMs: NOW + 90 * DAY }]);
    const write = () => transact(other.documents, [at("a"), at("n")], (step) => step.set(at("n"), 1));
    await passDays(clock, 31, write);
    clock.advance({ days: 365 });
    await passDays(clock, 29, write);
    clock.advance({ days: -365 });
    expect(await store.documents.read([at("a")])).toMatchObject([{ value: "1" }]);
  });

  it("with a steady clock, they are deleted a week after they expire", async ({ store, clock }) => {
    await store.documents.commit(
      [23, 24].map((day) => ({ ...at(`${day}`), version: 0, value: "1", expiresAtMs: NOW + day * DAY })),
    );
    await passDays(clock, 30, () => store.documents.commit([]));
    clock.advance({ days: -30 });
    expect((await store.documents.list()).map(({ id }) => id)).toEqual(["24"]);
  });
});
