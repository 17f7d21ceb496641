// Stands in for every provider, in a process of its own. A scenario steers it by messages.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { SampleReply } from "../../src/sandbox/sample.js";
import { answerFromSamples } from "../../test/support/samples.js";
import { FIRE_ROWS, type FireRows, fireReply } from "./fires.js";
import { answerInFull } from "./full-size.js";

export interface Orders {
  /** Takes requests, and never answers. */
  hangs?: boolean;
  /** Keeps requests for fire files waiting, until it is set to false. */
  holdsFires?: boolean;
  fireRows?: FireRows;
  /** Serves the samples as they are, where only the number of calls matters. */
  isSmall?: boolean;
  /** Stops the clock at this time. */
  nowMs?: number;
}

/** The answer to a message is every call since the last. */
export interface GatewayCall {
  url: string;
  atMs: number;
  bytes: number;
}

const orders: Orders = {};
const calls: GatewayCall[] = [];
process.on("message", (given: Orders) => {
  Object.assign(orders, given);
  // A simulated day needs the files of its own time.
  if (given.nowMs) fireFiles.clear();
  process.send?.(calls.splice(0));
});

// A fire file takes long to make, and the time would come out of the load generator's core.
const fireFiles = new Map<string, Buffer>();

const server = createServer(async (incoming, response) => {
  const { hangs, isSmall, fireRows = FIRE_ROWS, nowMs = Date.now() } = orders;
  const url = new URL(`https:/${incoming.url}`);
  const call = { url: url.href, atMs: nowMs, bytes: 0 };
  calls.push(call);
  if (hangs) return;
  while (orders.holdsFires && url.href.includes("_Global_")) await sleep(20);
  const headers = incoming.headers as Record<string, string>;
  const request = { url, method: incoming.method ?? "GET", headers, body: await text(incoming), nowMs };
  const fires = !isSmall && (fireFiles.get(url.href) ?? fireReply(url.href, fireRows, nowMs, "nowMs" in orders));
  if (fires) fireFiles.set(url.href, fires);
  const reply: SampleReply = fires ? { body: fires } : (isSmall ? answerFromSamples : answerInFull)(request);
  call.bytes = reply.body.length;
  response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
});
server.keepAliveTimeout = 60_000;
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
