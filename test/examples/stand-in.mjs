// Stands in for `worldmon`, `npx` and `npm` in an example, so that it needs no install and takes no fixed port.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const { scripts } = JSON.parse(readFileSync(inCheckout("package.json"), "utf8"));
const { EXAMPLE_SERVER, EXAMPLE_GATEWAY } = process.env;

function refuse(why) {
  console.error(`${why} Change the example, or mark it as not run.`);
  process.exit(1);
}

async function worldmon(args) {
  const url = /--url[= ](\S+)/.exec(args.join(" "))?.[1];
  if (url && new URL(url).port !== new URL(EXAMPLE_SERVER).port) refuse(`${url} is not the default server.`);
  const isServing = args[0] === "serve" && !args.includes("--help");
  const own = Object.entries(process.env).filter(([name]) => !/proxy$|^WORLDMON_\w+_URL$/i.test(name));
  // A server is stopped once it listens, so nothing would read the past that it invents.
  const env = { WORLDMON_SANDBOX_DAYS: "0", ...Object.fromEntries(own), WORLDMON_UPSTREAM_URL: EXAMPLE_GATEWAY };
  const all = [inCheckout("dist/main.js"), ...args];
  if (isServing) all.push("--host", "127.0.0.1", "--port", "0");
  // Outside the sandbox, the doctor rightly finds the samples implausibly small.
  if (args[0] === "doctor") all.push("--sandbox");
  const child = spawn(process.execPath, all, { env, stdio: ["inherit", isServing ? "pipe" : "inherit", "inherit"] });
  // It has shown that it starts. Later lines talk to the test's own server.
  child.stdout?.on("data", (text) => text.includes("listening on") && child.kill());
  const [code] = await once(child, "close");
  process.exitCode = code ?? 1;
}

async function npm(args) {
  const [own, passed = []] = args.includes("--")
    ? [args.slice(0, args.indexOf("--")), args.slice(args.indexOf("--") + 1)]
    : [args];
  const script = scripts[own[0] === "run" ? own[1] : own[0]];
  const [, started] = /^node (?:--\S+ )*dist\/main\.js (.*)/.exec(script ?? "") ?? [];
  if (started) return worldmon([...started.split(" "), ...passed]);
  const command = `npm ${own.join(" ")}`;
  const steps = readFileSync(inCheckout(".ci/run"), "utf8").split("\n");
  if (!steps.some((step) => `${step.trim()} `.startsWith(`${command} `)))
    refuse(`\`${command}\` neither starts Worldmon nor is a step of .ci/run.`);
}

const [name, ...args] = process.argv.slice(2);
if (name === "npm") await npm(args);
else if (name === "worldmon") await worldmon(args);
else if (args[0] === "worldmon") await worldmon(args.slice(1));
else refuse(`\`npx ${args[0]}\` would install a package.`);
