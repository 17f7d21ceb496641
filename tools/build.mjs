// Bundles the command into dist/. One bundle starts several times faster than hundreds of modules.
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import buildGeodata, { GEODATA } from "./build-geodata.mjs";

/** The packages of many files that a first answer waits for. The rest are loaded from node_modules. */
const BUNDLED = ["zod", "csv-parse", "pino", "lru-cache", "d3-geo"];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** Half of zod is its messages in other languages, which it exports in a way that hides that they are unused. */
const englishOnly = {
  name: "english-only",
  setup: ({ onLoad }) => onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "" })),
};

buildGeodata();
rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/cli/main.ts", "src/cli/ingest-thread.ts", "src/cli/delivery-thread.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  // Some of them are CommonJS, and require Node's own modules.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  plugins: [englishOnly],
  metafile: true,
  sourcemap: "linked",
  sourcesContent: false,
});
chmodSync("dist/main.js", 0o755);
copyFileSync(GEODATA, "dist/geodata.zip");

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const notices = [...packages].map((directory) => {
  const licence = readdirSync(directory).find((file) => /^licen[cs]e/i.test(file));
  if (!licence) throw new Error(`${directory} has no licence file, so it cannot be bundled.`);
  return `${directory.split("node_modules/").at(-1)}\n\n${readFileSync(`${directory}/${licence}`, "utf8")}`;
});
writeFileSync("dist/licences.txt", notices.join("\n\n"));
await import("./build-map.mjs");
