import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allProviders } from "../../src/providers/registry.js";
import { REAL_REPLIES } from "../../tools/docs/tested-against.js";
import { describeRecordings } from "../support/recordings.js";

function hasRealReply(id) {
  const path = join(process.env.WORLDMON_RECORDINGS, id, "captures.json");
  if (!existsSync(path) || !existsSync(`test/providers/${id}/recordings.test.ts`)) return false;
  return JSON.parse(readFileSync(path, "utf8")).some(
    ({ kind, status }) => kind.startsWith("recorded") && !(status >= 400),
  );
}

describeRecordings("the docs' column of what providers are tested against", () => {
  test("names real recordings for just the providers that have them", () => {
    const ids = allProviders.map(({ id }) => id);
    expect(ids.filter((id) => id in REAL_REPLIES)).toEqual(ids.filter(hasRealReply));
  });
});
