import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { allProviders } from "../../src/providers/registry.js";
import { usgsEarthquakes } from "../../src/providers/usgs/index.js";
import { quotaCounters, spendQuota } from "../../src/upstream/quota.js";
import { operations } from "../contract/cases.js";
import { dayQuery, QUAKES } from "../support/access.js";
import { DAY, everyCredential, HOUR, MINUTE, NOW, startApi, temporaryDirectory } from "../support/api.js";
import { SNAPSHOT, startStream } from "../support/stream.js";

const listed = async (api) => (await api.ok("system/list-sources")).providers;
const statusOf = async (api, id) => (await listed(api)).find((provider) => provider.id === id);

describe("list-sources", () => {
  test("it gives every provider's terms and operations, in order, and calls none", async () => {
    const api = await startApi();
    const providers = await listed(api);
    expect(providers.map(({ id }) => id)).toEqual(allProviders.map(({ id }) => id).sort());
    expect(providers.filter(({ operations }) => operations.length === 0).map(({ id }) => id)).toEqual([]);
    expect(providers.find(({ id }) => id === "usgs")).toMatchObject({
      state: "IDLE",
      licence: "US public domain",
      commercial_use: "allowed",
      operations: expect.arrayContaining([QUAKES]),
    });
    expect(api.upstream.requests).toEqual([]);
  });

  test("it follows a provider through an outage, and across a restart", async () => {
    const dataDir = temporaryDirectory();
    const api = await startApi({ dataDir });
    const after = async (query) => (await api.call(QUAKES, query)) && statusOf(api, "usgs");

    expect(await after(dayQuery())).toMatchObject({ state: "FRESH", fetched_at: NOW, note: "" });
    api.upstream.failAllWith(500);
    expect(await after(dayQuery(1))).toMatchObject({ state: "PARTIAL", note: expect.stringContaining("answered 500") });
    expect((await statusOf(api, "emsc")).state).toBe("UNAVAILABLE");
    api.clock.advance({ hours: 1 });
    expect(await after(dayQuery())).toMatchObject({ state: "STALE", fetched_at: NOW });
    api.upstream.reset();
    api.clock.advance({ minutes: 10 });
    expect(await after(dayQuery())).toMatchObject({ state: "FRESH", fetched_at: NOW + 70 * MINUTE, note: "" });

    const restarted = await startApi({ dataDir, clock: api.clock });
    expect((await statusOf(restarted, "usgs")).state).toBe("FRESH");
    api.clock.advance({ hours: 1 });
    expect((await statusOf(restarted, "usgs")).state).toBe("IDLE");
  });

  test("a feed that answers 200 with records two years old is frozen", async () => {
    const api = await startApi();
    const dataAtMs = Date.UTC(2024, 9, 14);
    const stuck = {
      ...usgsEarthquakes,
      isLookupKey: undefined,
      freshForMs: () => HOUR,
      maxContentAgeMs: () => HOUR,
      label: undefined,
      load: async () => ({ value: [], read: 1, dataAtMs }),
    };
    await api.app.feeds.read(stuck, null);
    expect(await statusOf(api, "usgs")).toMatchObject({
      state: "FROZEN",
      data_at: dataAtMs,
      note: "Its newest data is 2 years old: it stopped being updated on 2024-10-14.",
    });
  });

  test("it names the setting that unlocks a provider, and never its value", async () => {
    const without = await statusOf(await startApi(), "acled");
    expect(without).toMatchObject({ state: "NOT_CONFIGURED", note: expect.stringContaining(without.settings[0].name) });
    expect(without.settings[0]).toMatchObject({ is_set: false, signup_url: expect.stringMatching(/^https:/) });

    const api = await startApi({ env: everyCredential });
    expect(await statusOf(api, "acled")).toMatchObject({
      state: "IDLE",
      settings: expect.arrayContaining([expect.objectContaining({ is_set: true })]),
    });
    expect(JSON.stringify(await listed(api))).not.toMatch(/sandbox-[a-z]+_/);
  });

  test("it follows the AIS stream, which is no feed", async () => {
    expect(await statusOf(await startApi(), "aisstream")).toMatchObject({
      state: "NOT_CONFIGURED",
      note: "needs AISSTREAM_API_KEY.",
    });
    const stream = await startStream();
    const node = await stream.startNode();
    await node.ok(SNAPSHOT);
    expect(await statusOf(node, "aisstream")).toMatchObject({ state: "PARTIAL", fetched_at: NOW });
    stream.clock.advance({ minutes: 3 });
    await node.ok(SNAPSHOT);
    expect(await statusOf(node, "aisstream")).toMatchObject({
      state: "STALE",
      note: expect.stringContaining("no position for 3 minutes"),
    });
  });

  test("WORLDMON_COMMERCIAL leaves on only those that allow it", async () => {
    const providers = await listed(await startApi({ env: { WORLDMON_COMMERCIAL: "true" } }));
    const idsWhere = (keep) => providers.filter(keep).map(({ id }) => id);
    const barred = idsWhere(({ commercial_use }) => commercial_use !== "allowed");
    expect(barred).not.toEqual([]);
    expect(idsWhere(({ state }) => state === "NOT_CONFIGURED")).toEqual(expect.arrayContaining(barred));
    expect(idsWhere(({ state }) => state === "IDLE")).toContain("usgs");
  });

  test("quota left falls with spending, and returns with the next window", async () => {
    const api = await startApi();
    const { settings, store } = api.app;
    const provider = allProviders.find(({ quotas }) => quotas?.(settings).length > 0);
    const [{ calls, perMs }] = provider.quotas(settings);
    await spendQuota(store.counters, quotaCounters(provider, settings, NOW), { id: "test", provider }, 1, NOW);

    const [quota] = (await statusOf(api, provider.id)).quotas;
    expect(quota).toMatchObject({ limit: calls, remaining: calls - 1, window_seconds: perMs / 1000 });
    api.clock.advance({ ms: quota.resets_at - NOW });
    expect((await statusOf(api, provider.id)).quotas[0].remaining).toBe(calls);
  });

  test("what one caller looked up is not shown to another", async () => {
    const api = await startApi();
    const search = { ...usgsEarthquakes, lookup: true, label: () => "private words" };
    api.upstream.answer("", { status: 403, body: "no results for private words" });
    await api.app.feeds.read(search, usgsEarthquakes.probe(NOW - DAY));
    expect(await statusOf(api, "usgs")).toMatchObject({ state: "UNAVAILABLE", note: "refused (403)." });
  });
});

test("get-catalog gives the version, and each identifier is one that its operations take", async () => {
  const api = await startApi({ sandbox: true });
  const catalog = await api.ok("system/get-catalog");
  expect(catalog).toMatchObject({ version: manifest.version, sandbox: true });
  expect(catalog.identifiers.find(({ id }) => id === "military/theaters")).toMatchObject({
    parameters: ["military/get-theater-posture:theater"],
    is_complete: true,
    values: expect.arrayContaining([{ id: "middle-east", name: "Middle East" }]),
  });

  for (const { id, parameters, values } of catalog.identifiers) {
    const ids = values.map((value) => value.id);
    expect([ids.length > 0, new Set(ids).size, values.every(({ name }) => name)], id).toEqual([true, ids.length, true]);
    for (const [name, field] of parameters.map((parameter) => parameter.split(":"))) {
      const { base, given } = operations.find((operation) => operation.name === name);
      for (const value of new Set([ids[0], ids.at(-1)]))
        expect(
          (await api.ok(name, { ...base, ...given?.[field], [field]: value })).error ?? "",
          `${name} ${value}`,
        ).toBe("");
    }
  }
});
