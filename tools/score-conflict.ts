// Prints the precision and recall of the armed events that a folder of GDELT files gives, and fails under the targets.
// The folder's format is in docs/methods-security.md.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseCompactTime } from "../src/base/time.js";
import { happeningsOf, urlsOf } from "../src/models/gdelt/happenings.js";
import { LIST } from "../src/models/gdelt/reports.js";
import { readEventFile } from "../src/providers/gdelt/read-file.js";

const TARGET = { precision: 0.6, recall: 0.5 };
const COLUMNS = ["file", "url", "country", "label", "place_ok"] as const;

type Label = Record<(typeof COLUMNS)[number], string>;

async function readLabels(path: string): Promise<Label[]> {
  const lines = (await readFile(path, "utf8")).split(/\r\n?|\n/).filter((line) => line.trim());
  const [header = [], ...rows] = lines.map((line) => line.split("\t").map((cell) => cell.trim()));
  const missing = COLUMNS.filter((column) => !header.includes(column));
  if (missing.length > 0) throw new Error(`${path} lacks the tab-separated columns ${missing.join(", ")}`);
  return rows.map((row) => {
    const label = Object.fromEntries(COLUMNS.map((column) => [column, row[header.indexOf(column)] ?? ""])) as Label;
    if (["armed", "not", "unclear"].includes(label.label)) return label;
    throw new Error(`${path}: the label of ${label.url} is "${label.label}", and not armed, not or unclear`);
  });
}

/** Each article and country that the file's records give. */
async function servedPairs(folder: string, name: string, likelyOnly: boolean): Promise<string[]> {
  const stampMs = parseCompactTime(name.slice(0, 14));
  if (stampMs === undefined) throw new Error(`${name} is not named for its time, as GDELT's files are`);
  const file = await readEventFile(stampMs, await readFile(join(folder, name)));
  return happeningsOf([file], { list: LIST.armed, likelyOnly }).flatMap((happening) =>
    urlsOf(happening).map((url) => `${url} ${happening.report.country}`),
  );
}

async function score(folder: string, labels: readonly Label[], likelyOnly: boolean) {
  const names = [...new Set(labels.map(({ file }) => file))];
  const pairs = new Set((await Promise.all(names.map((name) => servedPairs(folder, name, likelyOnly)))).flat());
  const isRight = ({ label, place_ok }: Label): boolean => label === "armed" && place_ok === "yes";
  const served = labels.filter(({ url, country, label }) => label !== "unclear" && pairs.has(`${url} ${country}`));
  const [found, wanted] = [served.filter(isRight).length, labels.filter(isRight).length];
  const share = (of: number): string => `${of > 0 ? (found / of).toFixed(2) : "none"} (${found}/${of})`;
  return {
    text: `precision ${share(served.length)}, recall ${share(wanted)}`,
    isOnTarget: found / served.length >= TARGET.precision && found / wanted >= TARGET.recall,
  };
}

async function main(folder: string | undefined): Promise<void> {
  if (!folder) throw new Error("Usage: npm run score:conflict -- FOLDER");
  const labels = await readLabels(join(folder, "labels.tsv"));
  const monthOf = ({ file }: Label): string => `${file.slice(0, 4)}-${file.slice(4, 6)}`;
  for (const month of new Set(labels.map(monthOf))) {
    const ofMonth = labels.filter((label) => monthOf(label) === month);
    console.log(`MEDIUM, ${month}: ${(await score(folder, ofMonth, true)).text}`);
  }
  const medium = await score(folder, labels, true);
  console.log(`LOW, all files: ${(await score(folder, labels, false)).text}\nMEDIUM, all files: ${medium.text}`);
  if (!medium.isOnTarget) throw new Error(`Under the targets: precision ${TARGET.precision}, recall ${TARGET.recall}`);
}

await main(process.argv[2]).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
