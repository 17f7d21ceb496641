// Makes .cache/geodata.zip if it is missing or older than its inputs. The build and the test runner both call this.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, statSync } from "node:fs";

export const GEODATA = ".cache/geodata.zip";

export default function buildGeodata() {
  const inputs = [
    ...readdirSync("tools/geodata").map((file) => `tools/geodata/${file}`),
    "src/geo/land.ts",
    "src/geo/geometry.ts",
    "src/geo/recognised-territory.ts",
    "src/reference/countries.ts",
    "src/reference/interior-points.ts",
    "package-lock.json",
  ];
  const modifiedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (inputs.every((file) => modifiedAt(file) < modifiedAt(GEODATA))) return;
  mkdirSync(".cache", { recursive: true });
  execFileSync(process.execPath, ["--import", "tsx", "tools/geodata/main.ts", GEODATA], { stdio: "inherit" });
}
