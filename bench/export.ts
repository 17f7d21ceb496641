// An export of 500,000 fires in each format, and then to a reader that stops for a while and goes on slowly.

import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS, floorTo } from "../src/base/time.js";
import { figure, judge } from "./support/figures.js";
import { API_KEY } from "./support/key.js";
import { FIRES } from "./support/queries.js";
import { startGateway, startServer } from "./support/server.js";

const RECORDS = 500_000;
/** Lines that are no record. */
const FRAME_LINES = { csv: 1, ndjson: 0, geojson: 2, parquet: undefined };
const SLOW = { stopsForMs: 5000, bytesPerMs: 8000 };

const gateway = await startGateway({ fireRows: { J1: 230_000, J2: 230_000, MODIS: 40_000 } });
const server = await startServer(gateway);
await server.warm(FIRES);

/** Gives how far resident memory rose above what it was at the start. */
async function download(format: keyof typeof FRAME_LINES, isSlow = false): Promise<number> {
  const [startedAt, startMib] = [performance.now(), server.memoryMib().now];
  const startCpu = server.cpuSeconds();
  let [bytes, lines, mostMib] = [0, 0, startMib];
  const watching = setInterval(() => {
    mostMib = Math.max(mostMib, server.memoryMib().now);
  }, 50);
  const url = `${server.url}${FIRES}?start=${floorTo(Date.now(), DAY_MS) - DAY_MS}&_format=${format}`;
  const [response] = (await once(get(url, { headers: { "x-api-key": API_KEY } }), "response")) as [IncomingMessage];
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    for (let at = chunk.indexOf("\n"); at >= 0; at = chunk.indexOf("\n", at + 1)) lines++;
    const aheadMs = startedAt + SLOW.stopsForMs + bytes / SLOW.bytesPerMs - performance.now();
    if (isSlow && aheadMs > 0) await sleep(aheadMs);
  }
  clearInterval(watching);
  const frame = FRAME_LINES[format];
  if (frame !== undefined && lines - frame !== RECORDS) throw new Error(`The ${format} export has ${lines} lines.`);
  const seconds = (performance.now() - startedAt) / 1000;
  console.log(
    `${format}${isSlow ? ", slow reader" : ""}: ${figure(bytes / 1e6)} MB in ${figure(seconds)} s, ${figure(server.cpuSeconds() - startCpu)} s of CPU; ` +
      `resident ${figure(startMib)} MiB before, at most ${figure(mostMib)} MiB`,
  );
  return mostMib - startMib;
}

const growthMib = [
  await download("csv"),
  await download("ndjson"),
  await download("geojson"),
  await download("parquet"),
  await download("csv", true),
];
// The smallest text file is twice this.
judge("most MiB that one export added", [Math.max(...growthMib)], "at most", 50);
await Promise.all([server.stop(), gateway.stop()]);
