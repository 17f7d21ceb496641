// Fills client/ with what its package holds. `npm pack ./client` runs it.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TSC = "node_modules/typescript/bin/tsc";
const BUILD_PACKAGES = ["typescript", "@bufbuild/protobuf"];

function compile() {
  // Modules stay apart, so that a user's bundler can drop the services that they do not use.
  execFileSync(process.execPath, [TSC, "-p", "client"], { stdio: "inherit" });
}

/** A fresh clone gets the two packages that the client's build needs, and none of the server's. */
function compileInFreshClone() {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const versions = BUILD_PACKAGES.map((name) => [name, packages[`node_modules/${name}`].version]);
  const cwd = mkdtempSync(join(tmpdir(), "worldmon-client-"));
  try {
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ dependencies: Object.fromEntries(versions) }));
    execSync("npm install --prefix . --no-dry-run --ignore-scripts --no-audit --no-fund", {
      cwd,
      stdio: ["ignore", "ignore", "inherit"],
    });
    symlinkSync(join(cwd, "node_modules"), "node_modules", "junction");
    try {
      compile();
    } finally {
      unlinkSync("node_modules");
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
for (const folder of ["client/dist", "client/proto"]) rmSync(folder, { recursive: true, force: true });
if (existsSync(TSC)) compile();
else if (existsSync("node_modules")) throw new Error("Run `npm ci` in the checkout first.");
else compileInFreshClone();
cpSync("proto/worldmon", "client/proto/worldmon", { recursive: true });
cpSync("gen/openapi.json", "client/openapi.json");
cpSync("LICENSE", "client/LICENSE");
