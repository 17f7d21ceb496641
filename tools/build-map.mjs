// Builds the map into dist/web, with all that it needs, so that the page asks nothing of any other host.
import { copyFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { mapNames } from "./map-names.mjs";
import { countryShapes } from "./map-shapes.mjs";

await build({
  entryPoints: { map: "web/src/main.ts", style: "web/style.css" },
  outdir: "dist/web",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
copyFileSync("web/index.html", "dist/web/index.html");
copyFileSync("web/icon.svg", "dist/web/icon.svg");
copyFileSync("node_modules/maplibre-gl/dist/maplibre-gl-worker.mjs", "dist/web/worker.js");
copyFileSync("node_modules/maplibre-gl/LICENSE.txt", "dist/web/maplibre-licence.txt");
const countries = countryShapes();
writeFileSync("dist/web/countries.json", JSON.stringify(countries));
writeFileSync("dist/web/names.json", JSON.stringify(mapNames(countries)));
