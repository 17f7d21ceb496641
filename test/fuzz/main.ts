// npm run fuzz [-- RUNS [SEED]]: each parser in a process of its own, under a cap on time and memory.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { targets } from "./targets.js";

const [runs = "600", seed = "1"] = process.argv.slice(2);
const HEAP_MIB = 256;
const HANG_MS = 20_000;

for (const name of Object.keys(targets)) {
  const execArgv = [...process.execArgv, `--max-old-space-size=${HEAP_MIB}`];
  const child = fork(new URL("worker.ts", import.meta.url), [name, runs, seed], {
    execArgv,
    serialization: "advanced",
  });
  // It starts with the first input, as loading the parsers can take long on a busy machine.
  let watchdog: NodeJS.Timeout | undefined;
  let last = "";
  child.on("message", ({ input }) => {
    last = input;
    watchdog = watchdog?.refresh() ?? setTimeout(() => child.kill("SIGKILL"), HANG_MS);
  });
  const [code, signal] = await once(child, "close");
  clearTimeout(watchdog);
  if (code === 0) continue;
  const file = join(mkdtempSync(join(tmpdir(), "worldmon-fuzz-")), "input.txt");
  writeFileSync(file, last);
  console.error(`${name} ${signal === "SIGKILL" ? "hung" : "failed"} on the input in ${file}`);
  process.exitCode = 1;
}
