import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { temporaryDirectory } from "./support/api.js";

// A layer may import those after it.
const LAYERS = [
  "cli",
  "app",
  "server",
  "delivery",
  "api",
  "services",
  "ingest",
  "datasets",
  "request",
  "providers",
  "sandbox",
  "models",
  "feeds",
  "upstream",
  "store",
  "geo",
  "reference",
  "base",
];

const layerOf = (path) => path.split(/[/.]/)[0];
const folderOf = (path, layer) => path.match(new RegExp(`^${layer}/([^/]+)/`))?.[1];

/** A rule over each import of a file in src/, with both paths relative to src/. */
const importing =
  (isForbidden) =>
  ({ path, text }) =>
    [...text.matchAll(/(?:from |import |import\(\s*)"(\.[^"]+)"/g)]
      .map(([, target]) => join(dirname(path), target))
      .some((target) => !target.startsWith("..") && isForbidden(path, target));

const importingSibling = (layer) =>
  importing(
    (from, to) => folderOf(from, layer) && folderOf(to, layer) && folderOf(from, layer) !== folderOf(to, layer),
  );

const usedOutside =
  (owner, pattern) =>
  ({ path, text }) =>
    !path.startsWith(owner) && pattern.test(text);

// Each rule comes with files that break it.
const RULES = [
  {
    name: "every file is in a layer",
    isBroken: ({ path }) => !LAYERS.includes(layerOf(path)),
    examples: { "utils/a.ts": "" },
  },
  {
    name: "a layer imports only from those below it",
    isBroken: importing((from, to) => LAYERS.indexOf(layerOf(to)) < LAYERS.indexOf(layerOf(from))),
    examples: {
      "ingest/a.ts": 'import type { A } from "../services/a/b.js";',
      "datasets/a.ts": 'await import("../ingest/b.js");',
      "base/a.ts": 'import "../app.js";',
      "reference/a.ts": 'export * from "../geo/b.js";',
    },
  },
  {
    name: "the server and the API know no domain",
    isBroken: importing((from, to) => /^(server|api)\//.test(from) && /^(services|datasets|providers)\//.test(to)),
    examples: { "server/a.ts": 'import "../services/a/b.js";', "api/a.ts": 'import "../providers/a/b.js";' },
  },
  {
    name: "no service imports another",
    isBroken: importingSibling("services"),
    examples: { "services/a/b.ts": 'import { c } from "../c/d.js";' },
  },
  {
    name: "no provider imports another",
    isBroken: importingSibling("providers"),
    examples: { "providers/a/b.ts": 'import { c } from "../c/index.js";' },
  },
  {
    name: "no service or provider imports the list of its kind",
    isBroken: importing(
      (from, to) => folderOf(from, layerOf(to)) && /^(services|providers)\/(index|registry)\.js$/.test(to),
    ),
    examples: { "providers/a/b.ts": 'import "../registry.js";', "services/a/b.ts": 'import "../index.js";' },
  },
  {
    name: "one module reads the environment",
    isBroken: usedOutside("cli/environment.ts", /process\.env\b|"node:process"/),
    examples: { "feeds/a.ts": "process.env.A", "feeds/b.ts": 'import { env } from "node:process";' },
  },
  {
    name: "one module reads the clock",
    isBroken: usedOutside("base/clock.ts", /\bDate(\.now\b|\(\))/),
    examples: { "feeds/a.ts": "Date.now()", "feeds/b.ts": "new Date()", "feeds/c.ts": "Date()" },
  },
  {
    name: "one layer holds the network clients",
    isBroken: usedOutside("upstream/", /"(undici|ws|node:https)"/),
    examples: { "services/a/b.ts": 'import { request } from "undici";' },
  },
];

const files = readdirSync("src", { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path, text: readFileSync(join("src", path), "utf8") }));

describe.each(RULES)("$name", ({ isBroken, examples }) => {
  test("holds in src/", () => {
    expect(files.filter(isBroken).map(({ path }) => path)).toEqual([]);
  });

  test.each(Object.entries(examples))("fails for %s with %s", (path, text) => {
    expect(isBroken({ path, text })).toBe(true);
  });
});

test.each([
  ["fetch;", "noRestrictedGlobals"],
  ["globalThis.fetch;", "noRestrictedGlobals"],
  ["process.env;", "noRestrictedGlobals"],
  ['import "node:http";', "noRestrictedImports"],
  ['import { connect } from "node:net"; connect;', "noRestrictedImports"],
  ['import "node:process";', "noRestrictedImports"],
  ['import "node:fs/promises";', "noRestrictedImports"],
  ['import http from "http"; http;', "useNodejsImportProtocol"],
  ["Date();", "io.nowMs"],
  ["new Date();", "io.nowMs"],
  ["Date.now();", "io.nowMs"],
  ["new Date(0);", undefined],
])("the linter, given a provider with %s, reports %s", (source, report) => {
  const cwd = temporaryDirectory();
  for (const file of ["biome.json", "tools/no-system-time.grit"]) cpSync(file, join(cwd, file));
  mkdirSync(join(cwd, "src/providers/a"), { recursive: true });
  writeFileSync(join(cwd, "src/providers/a/index.ts"), source);

  const { status, stderr } = spawnSync(resolve("node_modules/.bin/biome"), ["lint", "--vcs-enabled=false", "src"], {
    cwd,
    encoding: "utf8",
  });

  expect(status, stderr).toBe(report ? 1 : 0);
  expect(stderr).toContain(report ?? "");
});
