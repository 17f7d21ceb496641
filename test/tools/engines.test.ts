import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import lock from "../../package-lock.json";
import { pathOf } from "../examples/runner.js";

// package.json holds one of maplibre-gl's dependencies at an older version for this. The map uses none of its code,
// as maplibre-gl comes bundled.
test("npm has no engine to warn of on the oldest Node that is supported", () => {
  const { satisfies, minVersion } = createRequire(realpathSync(pathOf("npm")))("semver");
  const oldest = minVersion(lock.packages[""].engines.node);
  const unmet = Object.entries(lock.packages).filter(([, { engines }]) => !satisfies(oldest, engines?.node ?? "*"));
  expect(unmet.map(([name]) => name)).toEqual([]);
});
