import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { allProviders } from "../../src/providers/registry.js";

test.each(allProviders.map(({ id }) => id))("%s has a recordings test", (id) => {
  expect(existsSync(new URL(`${id}/recordings.test.ts`, import.meta.url))).toBe(true);
});
