import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSqliteStore } from "../../src/store/sqlite/index.js";
import { MINUTE, temporaryDirectory } from "../support/api.js";
import { eventAt } from "../support/events.js";
import { startGateway } from "../support/gateway.js";
import { startProcess } from "../support/process.js";
import { startReceiver } from "../support/receivers.js";
import { sharedClock } from "../support/shared-clock.js";
import { LOOPBACK } from "./outbox.js";

const PATIENTLY = { timeout: 200_000, interval: 10 };
const [EVENTS, KILLS] = [1000, 4];

test("through kill -9 and a failing receiver, no alert is lost or sent under two ids", {
  timeout: 220_000,
}, async () => {
  const draws = fc.sample(fc.noBias(fc.nat(2999)), { seed: 20, numRuns: 10_000 });
  const below = (limit) => draws.pop() % limit;
  const cwd = temporaryDirectory();
  const clock = sharedClock(cwd);
  const gateway = await startGateway(clock);
  onTestFinished(gateway.close);
  // A kind that is not watched: the test records the earthquakes itself.
  const env = { ...clock.env, ...LOOPBACK, WORLDMON_UPSTREAM_URL: gateway.url, WORLDMON_INGEST: "airport_disruption" };
  let server = await startProcess([], { cwd, env });
  const store = openSqliteStore({ directory: join(cwd, ".worldmon"), clock });
  onTestFinished(() => store.close());
  const { events, outbox } = store.history;

  const accepted = new Set();
  let killsAtRequest;
  const receiver = await startReceiver(async ({ json }) => {
    // The message has arrived, and the server will never hear so.
    if (receiver.requests.length === killsAtRequest) await server.stop("SIGKILL");
    if (below(3) === 0) return [500];
    if (json.type === "event.matched") accepted.add(json.data.event.id);
    return [204];
  });
  const call = async (path, init) => (await fetch(`${server.url}/api/alerts/v1/${path}`, init)).json();
  const { watchlist } = await call("create-watchlist", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      name: "Plants",
      kinds: ["EARTHQUAKE"],
      sites: [{ lat: 10, lon: 20 }],
      channels: [{ type: "webhook", url: receiver.url }],
    }),
  });

  const ids = Array.from({ length: EVENTS }, (_, index) => `q${index}`).sort();
  const unrecorded = [...ids];
  const record = (count) =>
    events.commit({
      events: unrecorded.splice(0, count).map((id) => eventAt(id, { at: clock.now(), where: [10, 20] })),
      covered: [],
    });
  for (let kill = 0; kill < KILLS; kill++) {
    const isDuringMatching = kill % 2 === 1;
    const before = receiver.requests.length;
    if (!isDuringMatching) killsAtRequest = before + 1 + below(100);
    await record(125);
    await vi.waitFor(() => expect(receiver.requests.length).toBeGreaterThan(before), PATIENTLY);
    await record(125);
    if (isDuringMatching) await sleep(below(1000));
    else await vi.waitFor(() => expect(server.child.signalCode).toBe("SIGKILL"), PATIENTLY);
    await server.stop("SIGKILL");
    clock.advance(MINUTE);
    server = await startProcess([], { cwd, env });
  }

  await vi.waitFor(async () => {
    expect(await store.history.alerts.matchedSequence()).toBeGreaterThanOrEqual(EVENTS);
    if ((await outbox.dueChannels(clock.now())).length === 0) clock.advance(5 * MINUTE);
    expect(await outbox.depths()).toEqual([]);
  }, PATIENTLY);

  const alerts = [];
  for (let cursor = "", hasMore = true; hasMore; ) {
    const page = await call(`list-alerts?${new URLSearchParams({ watchlist_id: watchlist.id, cursor })}`);
    alerts.push(...page.alerts.filter(({ event }) => event));
    ({ cursor, has_more: hasMore } = page.pagination);
  }
  expect(alerts.map(({ event }) => event.id).sort()).toEqual(ids);
  expect([...accepted].sort()).toEqual(ids);
  const sent = receiver.requests.filter(({ json }) => json.data.event);
  expect(sent.length).toBeGreaterThan(EVENTS * 1.3);
  expect(new Set(sent.map(({ json, headers }) => `${json.data.event.id} ${headers["webhook-id"]} DELIVERED`))).toEqual(
    new Set(alerts.flatMap(({ event, deliveries }) => deliveries.map(({ id, state }) => `${event.id} ${id} ${state}`))),
  );
  expect(new Set(sent.map(({ headers }) => headers["webhook-id"])).size).toBe(EVENTS);
  const code = await server.stop("SIGTERM");
  expect(code, `${server.child.signalCode} ${server.output.stderr.slice(-2000)}`).toBe(0);
});

test("with ingestion off, a thread delivers, and the server counts it", { timeout: 60_000 }, async () => {
  const receiver = await startReceiver();
  const gateway = await startGateway({ now: Date.now });
  onTestFinished(gateway.close);
  const server = await startProcess([], {
    env: { ...LOOPBACK, WORLDMON_UPSTREAM_URL: gateway.url, WORLDMON_INGEST: "off" },
  });
  const post = async (name, fields) => {
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) };
    return (await fetch(`${server.url}/api/alerts/v1/${name}`, init)).json();
  };
  const channels = [{ type: "webhook", url: receiver.url }];
  const { watchlist } = await post("create-watchlist", { name: "Plants", kinds: ["EARTHQUAKE"], channels });
  await post("send-test-alert", { watchlist_id: watchlist.id });

  await vi.waitFor(
    async () => expect(await (await fetch(`${server.url}/metrics`)).text()).toContain('outcome="delivered"} 1\n'),
    { timeout: 50_000, interval: 200 },
  );
  const [{ body, headers }] = receiver.requests;
  expect(new Webhook(watchlist.channels[0].secret).verify(body, headers).type).toBe("test");
  expect(await server.stop("SIGTERM")).toBe(0);
  expect(server.output.stderr).not.toContain(watchlist.channels[0].secret);
});
