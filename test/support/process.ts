import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { onTestFinished } from "vitest";
import { temporaryDirectory } from "./api.js";

/** The built command. `npm test` builds it first. */
export const MAIN = resolve("dist/main.js");

// Nothing listens on port 1, so a process that is given no gateway can reach no provider.
const environmentOf = (env) => ({
  PATH: process.env.PATH,
  WORLDMON_SANDBOX_DAYS: "0",
  WORLDMON_UPSTREAM_URL: "http://127.0.0.1:1",
  ...env,
});

/** Program and arguments. With `maxFileKb` no file can grow past that size, which stands in for a full disk. */
function commandOf(args, maxFileKb, main = MAIN) {
  if (!maxFileKb) return [process.execPath, [main, ...args]];
  return ["sh", ["-c", `ulimit -f ${maxFileKb * 2} && exec "$@"`, "sh", process.execPath, main, ...args]];
}

/** Runs `worldmon` to its end. Gives `{ code, stdout, stderr }`. */
export function runCommand(args, { env, maxFileKb, cwd = temporaryDirectory() } = {}) {
  return new Promise((done) => {
    execFile(
      ...commandOf(args, maxFileKb),
      { cwd, env: environmentOf(env), maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => done({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Starts `worldmon serve` on a free port, and kills it when the test ends. */
export async function startProcess(args = [], { env, maxFileKb, main, cwd = temporaryDirectory() } = {}) {
  const child = spawn(...commandOf(["serve", "--port", "0", ...args], maxFileKb, main), {
    cwd,
    // Background fetches would disturb a count of calls. Another `main` may be a release without this setting.
    env: environmentOf({ WORLDMON_INGEST: main ? undefined : "off", ...env }),
  });
  const exited = once(child, "close");
  const output = { stdout: "", stderr: "" };
  const stop = async (signal = "SIGKILL") => {
    child.kill(signal);
    return (await exited)[0];
  };
  onTestFinished(async () => void (await stop()));
  child.stderr.on("data", (chunk) => {
    output.stderr += chunk;
  });
  const url = await new Promise((found, failed) => {
    child.stdout.on("data", (chunk) => {
      output.stdout += chunk;
      const [, address] = /listening on (\S+)/.exec(output.stdout) ?? [];
      if (address) found(address);
    });
    exited.then(() => failed(new Error(`the server exited: ${output.stderr}`)));
  });
  return { url, child, cwd, output, stop };
}
