// The time from raising an alert to its arrival at a healthy receiver: alone, and beside 100 receivers that hang.
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { interleave, judge, median, ratios, spread } from "./support/figures.js";
import { API_KEY } from "./support/key.js";
import { type Server, startGateway, startServer } from "./support/server.js";

const ROUNDS = 7;
const HANGING = 100;
const CHANNELS_PER_WATCHLIST = 20;
/** The outbox is read every 250 ms, so a round's alerts are spread evenly over that time. */
const POLL_MS = 250;
const ALERTS_PER_ROUND = 10;

async function startReceiver(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function call<Reply>(server: Server, key: string, operation: string, fields: object): Promise<Reply> {
  const response = await fetch(`${server.url}/api/alerts/v1/${operation}`, {
    method: "POST",
    headers: { "x-api-key": key, "content-type": "application/json" },
    body: JSON.stringify(fields),
  });
  if (!response.ok) throw new Error(`${operation}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

/** Makes a watchlist with these webhooks. Gives the function that raises an alert for it. */
async function alerting(server: Server, key: string, urls: readonly string[]): Promise<() => Promise<unknown>> {
  const fields = { name: "Bench", kinds: ["VOLCANO"], channels: urls.map((url) => ({ type: "webhook", url })) };
  const { watchlist } = await call<{ watchlist: { id: string } }>(server, key, "create-watchlist", fields);
  return () => call(server, key, "send-test-alert", { watchlist_id: watchlist.id });
}

let onArrival = (): void => undefined;
const healthyUrl = await startReceiver((_, response) => {
  onArrival();
  response.writeHead(204).end();
});
let hungNow = 0;
const hang: RequestListener = ({ socket }) => {
  hungNow++;
  socket.once("close", () => hungNow--);
};
const hangingUrls = await Promise.all(Array.from({ length: HANGING }, () => startReceiver(hang)));

const gateway = await startGateway();
// A key may send only 60 tests a minute, so each round has its own.
const keys = Array.from({ length: 2 * (ROUNDS + 1) }, (_, index) => `${API_KEY}-${index}`);
const env = { WORLDMON_API_KEYS: [API_KEY, ...keys].join(), WORLDMON_WEBHOOK_ALLOWED_HOSTS: "127.0.0.1" };
const [alone, crowded] = await Promise.all([startServer(gateway, env), startServer(gateway, env)]);
const alertHanging: (() => Promise<unknown>)[] = [];
for (let first = 0; first < HANGING; first += CHANNELS_PER_WATCHLIST)
  alertHanging.push(await alerting(crowded, API_KEY, hangingUrls.slice(first, first + CHANNELS_PER_WATCHLIST)));

async function meanDelayMs(server: Server): Promise<number> {
  const alert = await alerting(server, keys.pop() as string, [healthyUrl]);
  let totalMs = 0;
  // The first only brings the round into step with the reading of the outbox.
  for (let index = -1; index < ALERTS_PER_ROUND; index++) {
    await sleep(Math.max(0, (index * POLL_MS) / ALERTS_PER_ROUND));
    const startedAt = performance.now();
    const arrival = new Promise<number>((arrived) => {
      onArrival = () => arrived(performance.now());
    });
    await alert();
    const delayMs = (await arrival) - startedAt;
    if (index >= 0) totalMs += delayMs;
  }
  return totalMs / ALERTS_PER_ROUND;
}

const hung: number[] = [];
const runs = await interleave(ROUNDS, {
  alone: () => meanDelayMs(alone),
  async crowded() {
    for (const alert of alertHanging) await alert();
    const delayMs = await meanDelayMs(crowded);
    hung.push(hungNow);
    return delayMs;
  },
});
if (median(hung) < HANGING) throw new Error(`Only ${median(hung)} receivers were hanging.`);
console.log(
  `mean delay ${spread(runs.alone)} ms alone, ${spread(runs.crowded)} ms beside ${HANGING} hanging receivers`,
);
judge("delay beside hanging receivers, to alone", ratios(runs.crowded, runs.alone), "at most", 1.5);
await Promise.all([alone, crowded, gateway].map((running) => running.stop()));
