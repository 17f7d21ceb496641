// Two servers in this process on one Redis, under a clock that the test moves.
import { describe, expect, test } from "vitest";
import { usgsEarthquakes } from "../../src/providers/usgs/index.js";
import { dayQuery, QUAKES } from "../support/access.js";
import { MINUTE, NOW, sourceOf, startApi } from "../support/api.js";
import { noRedis, startRedis } from "../support/redis.js";
import { SNAPSHOT, startStream } from "../support/stream.js";

async function startPair() {
  const env = { WORLDMON_REDIS_URL: (await startRedis()).url, WORLDMON_DISABLED_PROVIDERS: "emsc" };
  const options = { env, dataDir: "unused", timing: { redisSilenceMs: MINUTE } };
  const first = await startApi(options);
  return [first, await startApi({ ...options, clock: first.clock, upstream: first.upstream })];
}
const usgsOn = async (node) => sourceOf(await node.ok(QUAKES, dayQuery()), "usgs");

describe.skipIf(noRedis)("feeds on two nodes", () => {
  test("each refresh is fetched once", async () => {
    const nodes = await startPair();
    const [{ clock, upstream }] = nodes;
    await Promise.all(nodes.map(usgsOn));
    clock.advance({ minutes: 30 });
    const fresh = { state: "FRESH", fetched_at: NOW + 30 * MINUTE };
    expect(await Promise.all(nodes.map(usgsOn))).toMatchObject([fresh, fresh]);
    expect(upstream.requests).toHaveLength(2);
  });

  test("in an outage a node serves the other's newer copy, and as stale", async () => {
    const [first, second] = await startPair();
    await usgsOn(second);
    first.clock.advance({ minutes: 30 });
    await usgsOn(first);
    first.clock.advance({ minutes: 30 });
    first.upstream.failAllWith(500);
    expect(await usgsOn(second)).toMatchObject({ state: "STALE", fetched_at: NOW + 30 * MINUTE });
  });

  test("a wait that one was told binds the other", async () => {
    const [first, second] = await startPair();
    first.upstream.answer("", { status: 429, headers: { "retry-after": "600" } });
    await first.call(QUAKES, dayQuery());
    expect((await second.call(QUAKES, dayQuery(1))).body.message).toContain("asked us to wait");
    expect(first.upstream.requests).toHaveLength(1);
  });

  test("one holds the AIS connection, both answer from it, and the other takes over", async () => {
    const stream = await startStream();
    const options = {
      env: { WORLDMON_REDIS_URL: (await startRedis()).url },
      dataDir: "unused",
      timing: { redisSilenceMs: MINUTE },
    };
    const [holder, other] = [await stream.startNode(options), await stream.startNode(options)];
    expect(await holder.ok(SNAPSHOT)).toEqual(await other.ok(SNAPSHOT));
    expect(stream.handshakes).toHaveLength(1);

    await holder.close();
    stream.clock.advance({ seconds: 5 });
    await Promise.all([other.ok(SNAPSHOT), stream.subscribed()]);
    expect(stream.handshakes).toHaveLength(2);
  });

  test("a paced endpoint keeps its interval between them", async () => {
    const nodes = await startPair();
    const endpoint = { id: "paced", baseUrl: "https://paced.invalid", minIntervalMs: 60 * MINUTE };
    const fetchOn = ({ app, timing }) => {
      timing.paced = true;
      return app.upstream.fetch(usgsEarthquakes, { endpoint, accept: [404] }, async () => "called");
    };
    expect(await fetchOn(nodes[0])).toBe("called");
    const { store } = nodes[1].app;
    const { take } = store.leases;
    const granted = new Promise((answered) => {
      store.leases.take = (...args) => take(...args).then((isOurs) => answered(isOurs) ?? isOurs);
    });
    const waiting = fetchOn(nodes[1]).catch(() => "never called");
    expect(await granted).toBe(false);
    await nodes[1].close();
    expect([await waiting, nodes[0].upstream.requests.length]).toEqual(["never called", 1]);
  });

  test("what one has fetched counts as kept on the other", async () => {
    const [first, second] = await startPair();
    const key = usgsEarthquakes.probe(NOW);
    const kept = async () => (await second.app.feeds.read(usgsEarthquakes, key, { cacheOnly: true })).snapshot;
    expect(await kept()).toBeUndefined();
    const { snapshot } = await first.app.feeds.read(usgsEarthquakes, key);
    expect(await kept()).toEqual(snapshot);
  });
});
