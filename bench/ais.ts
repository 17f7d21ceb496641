// Feeds the built server from a loopback WebSocket in AISStream's format.
// It exits with status 1 when the server falls behind, miscounts, or keeps growing.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type WebSocket, WebSocketServer } from "ws";

const VESSELS = 200_000;
const RATE = 3000;
const PACED_SECONDS = 20;
const FLOOD_VESSELS = 500_000;
const FLOODS = 4;
/** About as many as the world's coasts fill. */
const CELLS = 6000;
const BARE_READER = `new (require("ws"))(process.argv[1]).on("message", (data) => JSON.parse(data))`;

/** As long as a real frame, with every field that one has. */
function frame(vessel: number, stamp: string): string {
  const cell = vessel % CELLS;
  const [latitude, longitude] = [Math.floor(cell / 100) + 0.543217, (cell % 100) + 0.456781];
  const mmsi = 200_000_000 + vessel;
  const report = `"Cog":145.3,"CommunicationState":65905,"Latitude":${latitude},"Longitude":${longitude},"MessageID":1,"NavigationalStatus":0,"PositionAccuracy":false,"Raim":false,"RateOfTurn":-128,"RepeatIndicator":0,"Sog":11.5,"Spare":0,"SpecialManoeuvreIndicator":0,"Timestamp":50,"TrueHeading":511,"UserID":${mmsi},"Valid":true`;
  const about = `"MMSI":${mmsi},"MMSI_String":${mmsi},"ShipName":"BENCHMARK           ","latitude":${latitude},"longitude":${longitude},"time_utc":"${stamp}"`;
  return `{"Message":{"PositionReport":{${report}}},"MessageType":"PositionReport","MetaData":{${about}}}`;
}

function send(socket: WebSocket, from: number, count: number): void {
  const stamp = new Date().toISOString().replace("T", " ").replace("Z", " +0000 UTC");
  for (let vessel = from; vessel < from + count; vessel++) socket.send(frame(vessel, stamp), { binary: true });
}

/** A ping is answered only after every frame before it has been read. */
async function backlogMs(socket: WebSocket): Promise<number> {
  const startedAt = performance.now();
  socket.ping();
  await once(socket, "pong");
  return performance.now() - startedAt;
}

/** Gives messages a second. */
async function flood(socket: WebSocket, from: number, count: number): Promise<number> {
  const startedAt = performance.now();
  for (let sent = 0; sent < count; sent += 5000) {
    send(socket, from + sent, 5000);
    await backlogMs(socket);
  }
  return count / ((performance.now() - startedAt) / 1000);
}

async function pace(socket: WebSocket, url: string): Promise<{ backlogs: number[]; replies: number[] }> {
  const backlogs: number[] = [];
  const replies: Promise<number>[] = [];
  const startedAt = performance.now();
  for (let tenth = 0; tenth < PACED_SECONDS * 10; tenth++) {
    const dueAt = startedAt + tenth * 100;
    await sleep(Math.max(dueAt - performance.now(), 0));
    send(socket, (tenth * RATE) / 10, RATE / 10);
    const askedAt = performance.now();
    replies.push(zonesAt(url, "").then(() => performance.now() - askedAt));
    await backlogMs(socket);
    // From when the batch was due, so that falling behind adds up.
    backlogs.push(performance.now() - dueAt);
  }
  return { backlogs, replies: await Promise.all(replies) };
}

async function zonesAt(url: string, query: string): Promise<{ vessel_count: number }[]> {
  const response = await fetch(`${url}/api/maritime/v1/get-vessel-snapshot?${query}`);
  if (!response.ok) throw new Error(await response.text());
  return ((await response.json()) as { snapshot: { density_zones: { vessel_count: number }[] } }).snapshot
    .density_zones;
}

/** In bands of 500 zones, which is the most that one snapshot holds. */
async function countVessels(url: string): Promise<number> {
  let total = 0;
  for (let south = 0; south < CELLS / 100; south += 5) {
    for (const zone of await zonesAt(url, `sw_lat=${south}&ne_lat=${south + 5}&sw_lon=0&ne_lon=100`))
      total += zone.vessel_count;
  }
  return total;
}

function residentMb({ pid }: ChildProcess): number {
  return Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024);
}

function spread(values: number[]): string {
  const at = (share: number): string =>
    (values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? 0).toFixed(0);
  return `median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, worst ${at(1)} ms`;
}

const provider = new WebSocketServer({ host: "127.0.0.1", port: 0 });
await once(provider, "listening");
const gateway = `127.0.0.1:${(provider.address() as AddressInfo).port}`;
const nextSocket = async (): Promise<WebSocket> =>
  (await once(provider, "connection", { signal: AbortSignal.timeout(30_000) }))[0];
const directory = mkdtempSync(join(tmpdir(), "worldmon-bench-"));
const children: ChildProcess[] = [];
try {
  children.push(spawn(process.execPath, ["-e", BARE_READER, `ws://${gateway}`], { stdio: "inherit" }));
  const bareRate = await flood(await nextSocket(), 0, VESSELS);

  const env = {
    WORLDMON_UPSTREAM_URL: `http://${gateway}`,
    AISSTREAM_API_KEY: "benchmark",
    WORLDMON_RATE_LIMIT: "1000000",
    // No other provider answers here. `day` measures ingestion.
    WORLDMON_INGEST: "off",
  };
  const server = spawn(process.execPath, [resolve("dist/main.js"), "serve", "--port", "0"], {
    cwd: directory,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  children.push(server);
  const url = /listening on (\S+)/.exec(String((await once(server.stdout, "data"))[0]))?.[1] ?? "";
  // No request asks for it: the server connects by itself.
  const socket = await nextSocket();
  const idleMb = residentMb(server);
  const rate = await flood(socket, 0, VESSELS);
  const { backlogs, replies } = await pace(socket, url);
  const loadedMb = residentMb(server);
  let counted = await countVessels(url);
  // Once the first minute is over, vessels are counted only once a minute.
  for (let waited = 0; counted !== VESSELS && waited < 65; waited++)
    counted = await sleep(1000).then(() => countVessels(url));
  const floodMb: number[] = [];
  for (let round = 0; round < FLOODS; round++) {
    await flood(socket, VESSELS + round * FLOOD_VESSELS, FLOOD_VESSELS);
    floodMb.push(residentMb(server));
  }

  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}
Unpaced, sender included: ${rate.toFixed(0)} messages a second, ${(rate / bareRate).toFixed(2)} of a reader that only parses JSON (${bareRate.toFixed(0)})
At ${RATE} a second for ${PACED_SECONDS} s, with ${VESSELS} vessels held and 10 snapshots a second:
  backlog:  ${spread(backlogs)}
  snapshot: ${spread(replies)}
Vessels counted: ${counted} of ${VESSELS}
Resident memory: ${idleMb} MiB idle, ${loadedMb} MiB after that, and ${floodMb.join(", ")} MiB after each ${FLOOD_VESSELS} further vessels`);
  const keptUp = rate > RATE && (backlogs.at(-1) ?? 0) < 1000;
  const isBounded = (floodMb.at(-1) ?? 0) < 1.5 * (floodMb[0] ?? 0);
  if (!keptUp || counted !== VESSELS || !isBounded) process.exitCode = 1;
} finally {
  for (const child of children) child.kill("SIGKILL");
  provider.close();
  rmSync(directory, { recursive: true, force: true });
}
