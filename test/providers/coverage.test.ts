import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { allProviders } from "../../src/providers/registry.js";

// GeoNames' data is installed with Worldmon, so it has no replies to record.
const ids = allProviders.map(({ id }) => id).filter((id) => id !== "geonames");

// describeRecordings itself fails a test that asserts nothing.
test.each(ids)("%s has a test that reads its recordings", (id) => {
  const source = readFileSync(new URL(`${id}/recordings.test.ts`, import.meta.url), "utf8");
  expect(source).toMatch(/^describeRecordings\([\s\S]*\btest[.(]/m);
  expect(source).toMatch(new RegExp(`\\brecording\\(\\s*"${id}"`));
});
