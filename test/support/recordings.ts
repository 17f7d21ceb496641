import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect } from "vitest";

const directory = process.env.WORLDMON_RECORDINGS;

/** A group of tests that runs only when WORLDMON_RECORDINGS names a folder of real replies. */
export function describeRecordings(name, define) {
  describe.skipIf(!directory)(name, () => {
    beforeEach(() => expect.hasAssertions());
    return define();
  });
}

/** One recorded reply, as the gateway takes it. Call it inside a test, as the folder may be absent. */
export function recording(provider, file, folder = directory) {
  const captures = JSON.parse(readFileSync(join(folder, provider, "captures.json"), "utf8"));
  const capture = captures.find((candidate) => candidate.file === file);
  const body = readFileSync(join(folder, provider, file));
  return {
    status: capture?.status ?? 200,
    headers: capture?.content_type ? { "content-type": capture.content_type } : {},
    body,
    text: () => body.toString(),
    json: () => JSON.parse(body.toString()),
  };
}
