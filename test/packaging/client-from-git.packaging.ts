// The command of docs/clients.md, as it is written there, on the last commit.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../client/package.json";
import { startApi } from "../support/api.js";
import { run } from "./install.js";

const PROGRAM = `import { createClient } from "worldmon-client";
const { places } = await createClient({ baseUrl: process.argv[2] }).events.listPlaces({ query: "Sudan" });
console.log(places[0].name);`;

test("the documented command installs the client alone from a git URL, and `npm ci` does so again", async () => {
  const project = mkdtempSync(join(tmpdir(), "worldmon-project-"));
  onTestFinished(() => rmSync(project, { recursive: true, force: true }));
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  const [command] = /^git clone .*$/m.exec(readFileSync("docs/clients.md", "utf8"));
  await run(project, "env", `REPO=file://${resolve(".")}`, "sh", "-c", command);

  const tarball = `worldmon-client-${manifest.version}.tgz`;
  expect(readdirSync(project).sort()).toEqual(["node_modules", "package-lock.json", "package.json", tarball]);
  expect(statSync(join(project, tarball)).size).toBeLessThan(2 ** 20);
  await run(project, "npm", "ci", "--no-audit", "--no-fund");
  expect(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."))).toEqual([
    "worldmon-client",
  ]);

  writeFileSync(join(project, "main.js"), PROGRAM);
  const { url } = await startApi({ sandbox: true });
  expect(await run(project, process.execPath, "main.js", url)).toBe("Sudan\n");
});
