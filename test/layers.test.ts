import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";

// A layer may import those after it.
const LAYERS = [
  "cli",
  "app",
  "server",
  "api",
  "services",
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

const files = readdirSync("src", { recursive: true })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ path, text: readFileSync(join("src", path), "utf8") }));
const imports = files.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
    .map(([, target]) => ({ from: path, to: relative("src", join("src", dirname(path), target)) }))
    .filter(({ to }) => !to.startsWith("..")),
);
const layerOf = (path) => path.split(/[/.]/)[0];
const filesMatching = (pattern) => files.filter(({ text }) => pattern.test(text)).map(({ path }) => path);

test("imports run one way", () => {
  expect(files.filter(({ path }) => !LAYERS.includes(layerOf(path))).map(({ path }) => path)).toEqual([]);
  expect(imports.filter(({ from, to }) => LAYERS.indexOf(layerOf(to)) < LAYERS.indexOf(layerOf(from)))).toEqual([]);
});

test("the server knows no domain, and no domain knows another", () => {
  const domainOf = (path) => path.match(/^services\/([^/]+)\//)?.[1];
  expect(
    imports.filter(({ from, to }) => layerOf(from) === "server" && ["services", "providers"].includes(layerOf(to))),
  ).toEqual([]);
  expect(imports.filter(({ from, to }) => domainOf(from) && domainOf(to) && domainOf(from) !== domainOf(to))).toEqual(
    [],
  );
});

test("one module each owns the environment, the clock and the network", () => {
  expect(filesMatching(/process\.env\b/)).toEqual(["cli/environment.ts"]);
  expect(filesMatching(/Date\.now\(|new Date\(\)/)).toEqual(["base/clock.ts"]);
  expect(filesMatching(/"(undici|ws|node:https)"/).filter((path) => layerOf(path) !== "upstream")).toEqual([]);
});
