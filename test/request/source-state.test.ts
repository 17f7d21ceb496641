import { expect, test } from "vitest";
import { combineStates } from "../../src/request/source-state.js";

test.each([
  ["FRESH", "UNAVAILABLE", "PARTIAL"],
  ["UNAVAILABLE", "UNAVAILABLE", "UNAVAILABLE"],
  ["NOT_CONFIGURED", "UNAVAILABLE", "UNAVAILABLE"],
  ["IDLE", "FRESH", "FRESH"],
  ["PARTIAL", "STALE", "STALE"],
  ["FROZEN", "UNAVAILABLE", "FROZEN"],
])("%s and %s make %s", (a, b, whole) => {
  expect([combineStates(a, b), combineStates(b, a)]).toEqual([whole, whole]);
});
