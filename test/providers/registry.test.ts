import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { allFeeds, allProviders, loadSamples } from "../../src/providers/registry.js";

const ROOT = "src/providers";
const files = readdirSync(ROOT, { recursive: true }).filter((path) => /\/.*\.ts$/.test(path));
const load = (paths) => Promise.all(paths.map((path) => import(resolve(ROOT, path))));
const exported = (await load(files)).flatMap((module) => Object.values(module));

test("each folder is registered as the provider of that id", () => {
  const folders = new Set(files.map((path) => path.split("/")[0]));
  expect(allProviders.map(({ id }) => id).sort()).toEqual([...folders].sort());
});

test("every feed that a provider's files export is registered once", () => {
  const defined = new Set(exported.filter((value) => value?.load && value.probe));
  expect(allFeeds.map(({ id }) => id).sort()).toEqual([...defined].map(({ id }) => id).sort());
  expect(new Set(allFeeds.map(({ id }) => id)).size).toBe(allFeeds.length);
});

test("every sample is registered", async () => {
  const defined = await load(files.filter((path) => path.endsWith("/sample.ts")));
  const registered = await loadSamples();
  expect(defined.filter(({ sample }) => sample && !registered.includes(sample))).toEqual([]);
});
