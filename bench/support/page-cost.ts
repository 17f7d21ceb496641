import type { Browser } from "playwright-core";

export interface PageCost {
  elapsedMs: number;
  /** CPU time of the thread that runs the page's script, styles and layout, and answers the user. */
  threadMs: number;
  /** The longest that this thread was kept from the user, in CPU time. */
  longestTaskMs: number;
  /** CPU time of the process that stands in for a graphics card. */
  drawingMs: number;
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds of the thread's CPU. */
  tdur?: number;
  args?: { name?: string };
}

/** What the browser spends while `act` runs, from its own trace. It must have one page open. */
export async function pageCost(browser: Browser, act: () => Promise<unknown>): Promise<PageCost> {
  const session = await browser.newBrowserCDPSession();
  const gpuMs = async (): Promise<number> => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return 1000 * (processInfo.find(({ type }) => type === "GPU")?.cpuTime ?? Number.NaN);
  };
  await browser.startTracing(undefined, { categories: ["toplevel"] });
  const [gpuBefore, startedAt] = [await gpuMs(), performance.now()];
  await act();
  const [elapsedMs, drawingMs] = [performance.now() - startedAt, (await gpuMs()) - gpuBefore];
  const { traceEvents } = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] };
  await session.detach();

  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid} ${tid}`;
  const threads = new Set(traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(threadOf));
  const tasksMs = traceEvents
    .filter((event) => event.name === "ThreadControllerImpl::RunTask" && threads.has(threadOf(event)))
    .map(({ tdur = 0 }) => tdur / 1000);
  if (tasksMs.length === 0) throw new Error("The trace names no task of the page's thread.");
  return { elapsedMs, threadMs: tasksMs.reduce((sum, ms) => sum + ms), longestTaskMs: Math.max(...tasksMs), drawingMs };
}
