// Makes a fresh or updated clone ready, so that `npm start` and `npm test` need no step before them.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const isInstalled = (name) => existsSync(`node_modules/${name}`);
if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled))
  execSync("npm ci --include=dev --no-audit --no-fund", { stdio: "inherit" });
await import("./build.mjs");
