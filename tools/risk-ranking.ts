// Ranks countries by the risk score's news components, from a folder of GDELT export files.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseCompactTime } from "../src/base/time.js";
import { componentsOf } from "../src/datasets/risk/components.js";
import { readEventFile } from "../src/providers/gdelt/read-file.js";

const SHOWN = 10;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Give the folder of GDELT export files");

const files = [];
for (const name of (await readdir(folder)).filter((file) => file.endsWith(".export.CSV.zip"))) {
  const stampMs = parseCompactTime(name.slice(0, 14));
  if (stampMs === undefined) throw new Error(`${name} is not named for its time, as GDELT's files are`);
  files.push(await readEventFile(stampMs, await readFile(join(folder, name))));
}

// Dated at the oldest file, the score's week takes in all of them.
const oldestMs = Math.min(...files.map(({ stampMs }) => stampMs));
const archive = { files, fromMs: oldestMs, untilMs: oldestMs, fetchedAtMs: oldestMs, gaps: [] };
const components = [...(await componentsOf({ archive }, oldestMs))];
for (const name of ["armed_reports", "protest_reports"] as const) {
  const rows = components.flatMap(([country, { [name]: found }]) => (found ? { country, ...found } : []));
  console.log(name);
  for (const { country, score, evidence } of rows.sort((a, b) => b.score - a.score).slice(0, SHOWN))
    console.log(`  ${country} ${score.toFixed(1).padStart(5)}  ${evidence.split(", in ")[0]}`);
}
