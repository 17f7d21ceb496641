import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { verifyWebhook } from "../../client/src/index.js";
import { DAY, HOUR, NOW, temporaryDirectory, testClock } from "../support/api.js";
import { hanging, startMailServer, startReceiver } from "../support/receivers.js";
import { alertOf, SECRET, secretOf, startOutbox } from "./outbox.js";

const PATIENTLY = { timeout: 20_000, interval: 10 };
const idsOf = (receiver) => receiver.requests.map(({ headers }) => headers["webhook-id"]);

test("standardwebhooks and the client verify a delivery, with either secret during a rotation", async () => {
  const receiver = await startReceiver();
  const now = Date.now();
  const previousSecret = { secret: secretOf("b"), untilMs: now + 1000 };
  const { enqueue, send } = await startOutbox({ hook: { address: receiver.url, previousSecret } }, { now });
  const delivery = await enqueue("hook", alertOf({ event: { title: "Près de 花蓮" } }));
  await send();
  await enqueue("hook", alertOf(), alertOf());
  await send({ seconds: 1 });

  const [during, after] = receiver.requests;
  for (const secret of [SECRET, secretOf("b")]) {
    expect(new Webhook(secret).verify(during.body, during.headers)).toEqual(during.json);
    expect(await verifyWebhook(secret, during)).toEqual(during.json);
  }
  expect(during.json).toMatchObject({
    type: "event.matched",
    timestamp: "2026-10-14T12:20:00.000Z",
    data: {
      sample: false,
      event: { id: "usgs-q1", kind: "EARTHQUAKE", severity: "SEVERE", title: "Près de 花蓮", started_at: NOW - HOUR },
      sites: [{ name: "Hsinchu", distance_km: 41.7 }],
    },
  });
  expect(await delivery()).toMatchObject({ id: during.headers["webhook-id"], state: "DELIVERED", attempts: 1 });
  expect(new Webhook(SECRET).verify(after.body, after.headers)).toMatchObject({
    type: "digest",
    data: { watchlist_id: "wl", alerts: [{ event: { id: "usgs-q1" } }, { event: { id: "usgs-q1" } }] },
  });
  expect(() => new Webhook(secretOf("b")).verify(after.body, after.headers)).toThrow();
});

test("retries after 5 s and then slower for a day, with one id and one body", async () => {
  const receiver = await startReceiver(() => [500]);
  const { enqueue, send, clock, url } = await startOutbox({ hook: { address: receiver.url } });
  const delivery = await enqueue("hook");
  const metrics = async () => (await fetch(`${url}/metrics`)).text();
  await send();
  await send({ ms: 4999 });
  expect(receiver.requests).toHaveLength(1);
  expect(await metrics()).toContain('worldmon_outbox_depth{channel="webhook"} 1\n');
  expect(await metrics()).toContain('worldmon_outbox_age_seconds{channel="webhook"} 4.999\n');

  for (let state = await delivery(); state.state === "PENDING"; state = await delivery())
    await send({ ms: Number(state.nextAttemptAt) - clock.now() });

  const seconds = receiver.requests.map(({ headers }) => headers["webhook-timestamp"] - NOW / 1000);
  expect(seconds.slice(0, 8)).toEqual([0, 5, 20, 80, 380, 1280, 3080, 6680]);
  expect(seconds.at(-1)).toBe(3080 + 24 * 3600);
  expect(new Set(receiver.requests.map(({ headers, body }) => headers["webhook-id"] + body)).size).toBe(1);
  expect(await delivery()).toMatchObject({ state: "FAILED", attempts: 31, nextAttemptAt: 0n });
  const text = await metrics();
  expect(text).toContain('worldmon_delivery_attempts_total{channel="webhook",outcome="rejected"} 31\n');
  expect(text).toContain('worldmon_delivery_failures_total{channel="webhook"} 1\n');
  expect(text).toContain('worldmon_outbox_depth{channel="webhook"} 0\n');
});

test("a message that waited out a day of downtime is still retried", async () => {
  const receiver = await startReceiver(() => [500]);
  const { enqueue, send } = await startOutbox({ hook: { address: receiver.url } });
  const delivery = await enqueue("hook");
  await send({ days: 2 });
  expect(await delivery()).toMatchObject({ state: "PENDING", nextAttemptAt: BigInt(NOW + 2 * DAY + 5000) });
});

test("Retry-After holds back the whole channel, and each outcome is kept without the address or the body", async () => {
  const receiver = await startReceiver(({ path }) => [429, { "retry-after": "60" }, `slow down at ${path}`]);
  const { enqueue, send, logs } = await startOutbox({ chat: { type: "slack", address: `${receiver.url}/hush` } });
  const [first, second] = [await enqueue("chat"), await enqueue("chat")];
  await send();
  await send({ seconds: 59 });
  expect(receiver.requests).toHaveLength(1);

  receiver.answer = ({ path }) => (receiver.requests.length === 2 ? [410, {}, `no ${path}`] : [200]);
  await send({ seconds: 1 });

  expect((await first()).outcomes).toMatchObject([
    { at: BigInt(NOW), status: 429, error: "the receiver answered 429" },
    { at: BigInt(NOW + 60_000), status: 200, error: "" },
  ]);
  expect(await second()).toMatchObject({ state: "FAILED", attempts: 1, error: "the receiver answered 410" });
  expect(logs.join()).toContain("a delivery was given up");
  expect(logs.join()).not.toContain("hush");
});

test("hanging receivers hold one connection each, and delay no other", async () => {
  const [stuck, healthy] = [await startReceiver(hanging), await startReceiver()];
  const channels = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`c${index}`, { address: stuck.url }]));
  const { enqueue, app } = await startOutbox(
    { ...channels, well: { address: healthy.url } },
    { timing: { watchTickMs: 40 } },
  );
  for (const id of Object.keys(channels)) await Promise.all([enqueue(id), enqueue(id)]);
  app.startDelivery();
  await vi.waitFor(() => expect(stuck.requests).toHaveLength(20), PATIENTLY);

  const delivery = await enqueue("well");

  await vi.waitFor(async () => expect((await delivery()).state).toBe("DELIVERED"), PATIENTLY);
  expect(stuck.connections).toBe(20);
  stuck.close();
});

test("a receiver or a mail server that never answers is given up on at the deadline", async () => {
  const [receiver, server] = [await startReceiver(hanging), await startMailServer({ onConnect: hanging })];
  const { enqueue, send } = await startOutbox(
    { hook: { address: receiver.url }, mail: { type: "email", address: "ops@example.org" } },
    { timing: { maxDeadlineMs: 100 }, env: server.env },
  );
  const deliveries = [await enqueue("hook"), await enqueue("mail")];
  await send();
  for (const delivery of deliveries)
    expect(await delivery()).toMatchObject({ state: "PENDING", error: "no answer in 0.1 s" });
});

test("two servers over one store send each message once, and one takes over what the other never settled", async () => {
  const receiver = await startReceiver();
  const options = { dataDir: temporaryDirectory(), clock: testClock() };
  const channels = { hook: { address: receiver.url } };
  const [one, other] = [await startOutbox(channels, options), await startOutbox(channels, options)];
  for (let count = 0; count < 30; count++) await one.enqueue("hook");
  await one.app.store.history.outbox.take(new Map([["hook", 1]]), 20_000);

  await Promise.all([one.send(), other.send()]);
  expect(receiver.requests).toHaveLength(29);
  await Promise.all([one.send({ seconds: 20 }), other.send()]);

  expect(receiver.requests).toHaveLength(30);
  expect(new Set(idsOf(receiver)).size).toBe(30);
});

test("an outcome that the store could not take is written later, and the message is not sent again", async () => {
  const receiver = await startReceiver();
  const { enqueue, send, app, logs } = await startOutbox({ hook: { address: receiver.url } });
  const delivery = await enqueue("hook");
  vi.spyOn(app.store.history.outbox, "settle").mockRejectedValueOnce(new Error("the disk is full"));
  await send();
  expect(logs.join()).toContain("the disk is full");

  const { now } = performance;
  const later = vi.spyOn(performance, "now").mockImplementation(() => now.call(performance) + 60_000);
  onTestFinished(() => later.mockRestore());
  await send({ minutes: 1 });

  expect((await delivery()).state).toBe("DELIVERED");
  expect(receiver.requests).toHaveLength(1);
});
