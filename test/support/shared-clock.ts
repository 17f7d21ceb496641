import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A clock that the test sets ahead for every thread of the server, so that retries and leases need no waiting. */
export function sharedClock(directory) {
  const [file, preload] = [join(directory, "ahead"), join(directory, "clock.cjs")];
  const ahead = `Number(require("node:fs").readFileSync(${JSON.stringify(file)}))`;
  writeFileSync(preload, `const { now } = Date; Date.now = () => now() + ${ahead};`);
  let aheadMs = 0;
  const advance = (ms) => {
    aheadMs += ms;
    writeFileSync(`${file}.new`, String(aheadMs));
    renameSync(`${file}.new`, file);
  };
  advance(0);
  return { now: () => Date.now() + aheadMs, advance, env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } };
}
