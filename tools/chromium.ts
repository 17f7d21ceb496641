// The browser that the console's tests and benchmark drive.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // No name but the loopback's resolves, so neither a page nor the browser itself reaches outside.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  // WebGL with no graphics card.
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];

export const NO_CHROMIUM = "Chromium is not installed: put it on PATH, or set CHROMIUM_PATH";

export const chromiumPath =
  process.env.CHROMIUM_PATH ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => NAMES.map((name) => join(directory, name)))
    .find(existsSync);

/** WebGL is drawn by the processor, where every pixel and every frame of an animation costs time. Layout is unchanged. */
export const LIGHT_RENDERING = { deviceScaleFactor: 0.25, reducedMotion: "reduce" } as const;

export function launchChromium(): Promise<Browser> {
  if (!chromiumPath) throw new Error(NO_CHROMIUM);
  return chromium.launch({ executablePath: chromiumPath, args: FLAGS });
}
