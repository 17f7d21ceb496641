import { once } from "node:events";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listenPort } from "../../src/base/location-settings.js";
import { Settings } from "../../src/base/settings.js";
import { temporaryDirectory } from "../support/api.js";
import { runCommand, startProcess } from "../support/process.js";

test("`serve` takes its host, port and data directory from the environment, and a flag wins", async () => {
  const taken = createServer();
  await once(taken.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void taken.close());
  const { port } = taken.address();
  const env = { WORLDMON_PORT: String(port), WORLDMON_DATA_DIR: "from-env" };
  const cwd = temporaryDirectory();
  const [refused, flagged] = await Promise.all([
    runCommand(["serve", "--sandbox"], { env, cwd }),
    startProcess(["--sandbox", "--data-dir", "from-flag"], { env: { ...env, WORLDMON_HOST: "localhost" } }),
  ]);
  expect([refused.stderr, readdirSync(cwd)]).toEqual([expect.stringContaining(String(port)), ["from-env"]]);
  expect(new URL(flagged.url)).toMatchObject({ hostname: "localhost", port: expect.not.stringMatching(`^${port}$`) });
  expect(readdirSync(flagged.cwd)).toEqual(["from-flag"]);
});

test("the other commands find the data directory in .env", async () => {
  const cwd = temporaryDirectory();
  writeFileSync(join(cwd, ".env"), "WORLDMON_DATA_DIR=my data\n");
  for (const line of ["keys create", "backup copy", "call system get-catalog"])
    expect(await runCommand([...line.split(" "), "--sandbox"], { cwd }), line).toMatchObject({ code: 0 });
  expect(["my data", ".worldmon"].map((name) => existsSync(join(cwd, name)))).toEqual([true, false]);
});

test("the address that Kubernetes puts in WORLDMON_PORT leaves the default", () => {
  expect(new Settings({ WORLDMON_PORT: "tcp://10.0.0.1:80" }, false).get(listenPort)).toBe("8787");
});
