// The console with 50,000 events in view, against 500. WebGL is drawn by the processor here, which a graphics card
// would spare, so the page's own thread, the drawing and the server are each timed by their CPU.
import { join } from "node:path";
import type { Page } from "playwright-core";
import { HOUR_MS } from "../src/base/time.js";
import { allProviders } from "../src/providers/registry.js";
import { launchChromium } from "../tools/chromium.js";
import { clusteredQuakes, seedHistory, YEAR_MS } from "./support/clustered-events.js";
import { figure, interleave, judge, median, ratios } from "./support/figures.js";
import { API_KEY } from "./support/key.js";
import { type PageCost, pageCost } from "./support/page-cost.js";
import { scratchDirectory } from "./support/processes.js";
import { type Server, startGateway, startServer } from "./support/server.js";

const [MANY, FEW] = [50_000, 500];
const ROUNDS = 3;
const SPREAD_MS = 20 * HOUR_MS;
const DESK = { width: 1366, height: 650 };
const STEPS = ["load", "zoom", "pan", "click", "shorter", "longer"] as const;

type Cost = PageCost & { serverMs: number };
type Visit = Record<(typeof STEPS)[number], Cost> & { firstRowsMs: number; allRowsMs: number; heapMib: number };

const gateway = await startGateway({ isSmall: true });

/** A server with these events in its last 20 hours, and no others. */
async function serverWith(count: number): Promise<Server> {
  const [cwd, endMs] = [scratchDirectory(), Date.now()];
  const quakes = [...clusteredQuakes(count, endMs)].map((quake) => ({
    ...quake,
    atMs: endMs - Math.round(((endMs - quake.atMs) / YEAR_MS) * SPREAD_MS),
  }));
  await seedHistory(join(cwd, ".worldmon"), quakes);
  return startServer(gateway, { WORLDMON_DISABLED_PROVIDERS: allProviders.map(({ id }) => id).join() }, cwd);
}

async function drag(page: Page): Promise<void> {
  await page.mouse.move(900, 300);
  await page.mouse.down();
  await page.mouse.move(800, 300, { steps: 5 });
  await page.mouse.up();
}

/** In a new profile, so nothing is cached. */
async function visit(server: Server, count: number): Promise<Visit> {
  // The page's policy forbids script that is given as text, as the conditions below are.
  const context = await browser.newContext({ viewport: DESK, reducedMotion: "reduce", bypassCSP: true });
  context.setDefaultTimeout(120_000);
  await context.addInitScript(`sessionStorage.setItem("worldmon-key", "${API_KEY}")`);
  const page = await context.newPage();
  const until = (condition: string): Promise<unknown> => page.waitForFunction(condition, null, { polling: 50 });
  const total = 'document.querySelector("#total")?.textContent';
  const costOf = async (act: () => Promise<unknown>): Promise<Cost> => {
    const before = server.cpuSeconds();
    const cost = await pageCost(browser, async () => {
      await act();
      // The map takes a frame or two to begin drawing what has changed.
      await page.waitForTimeout(100);
      await until('document.querySelector("#map[aria-busy=false]") && document.querySelector(".step div")');
    });
    return { ...cost, serverMs: 1000 * (server.cpuSeconds() - before) };
  };
  /** Acts, and waits for the count to change and be whole. */
  const recount = async (act: () => Promise<unknown>): Promise<void> => {
    const before = JSON.stringify(await page.evaluate(total));
    await act();
    await until(`${total} !== ${before} && /^[\\d,]+ events/.test(${total})`);
  };

  let [firstRowsMs, allRowsMs] = [0, 0];
  const load = await costOf(async () => {
    const startedAt = performance.now();
    await page.goto(`${server.url}/#off=flights,fires,risk`, { waitUntil: "commit" });
    await until('document.querySelector(".events li")');
    firstRowsMs = performance.now() - startedAt;
    await until(`${total} === "${figure(count)} events worldwide"`);
    allRowsMs = performance.now() - startedAt;
  });
  const zoom = await costOf(() => recount(() => page.evaluate('location.hash += "&at=10,0,1.3"')));
  const pan = await costOf(() => recount(() => drag(page)));
  const click = await costOf(async () => {
    // A row of the list. To find it by a selector would add the driver's own script to the page's time.
    await page.mouse.click(150, 250);
    await until('document.querySelector("#card dl")');
  });
  const choose = (preset: number): Promise<void> =>
    recount(() => page.evaluate(`document.querySelectorAll("#range input")[${preset}].click()`));
  // From 24 hours to 6, and then to 3 days.
  const shorter = await costOf(() => choose(0));
  const longer = await costOf(() => choose(2));
  const session = await context.newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const heapMib = (await session.send("Runtime.getHeapUsage")).usedSize / 2 ** 20;
  await context.close();
  return { load, zoom, pan, click, shorter, longer, firstRowsMs, allRowsMs, heapMib };
}

const [many, few] = [await serverWith(MANY), await serverWith(FEW)];
const browser = await launchChromium();
const runs = await interleave(ROUNDS, { many: () => visit(many, MANY), few: () => visit(few, FEW) });
const both = (read: (visit: Visit) => number): string =>
  `${figure(median(runs.many.map(read)))} (${figure(median(runs.few.map(read)))})`;
const ratioOf = (read: (visit: Visit) => number): number[] => ratios(runs.many.map(read), runs.few.map(read));

console.log(`With ${figure(MANY)} events (and with ${FEW}), in ms, the median of ${ROUNDS} visits:`);
console.log(`first rows ${both((own) => own.firstRowsMs)}, all rows ${both((own) => own.allRowsMs)}`);
for (const step of STEPS) {
  const part = (name: keyof Cost): string => both((own) => own[step][name]);
  console.log(
    `${step}: ${part("elapsedMs")} until drawn; CPU of the page's thread ${part("threadMs")}, ` +
      `its longest task ${part("longestTaskMs")}, drawing ${part("drawingMs")}, server ${part("serverMs")}`,
  );
}
console.log(`JavaScript heap: ${both((own) => own.heapMib)} MiB`);
judge(
  `time to the first rows, over that with ${FEW}`,
  ratioOf((own) => own.firstRowsMs),
  "at most",
  1.5,
);
for (const step of ["pan", "click"] as const)
  judge(
    `the page's CPU for a ${step}, over that with ${FEW}`,
    ratioOf((own) => own[step].threadMs),
    "at most",
    2,
  );
await browser.close();
await Promise.all([many, few, gateway].map((running) => running.stop()));
