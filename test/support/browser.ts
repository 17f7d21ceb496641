import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, onTestFinished, test } from "vitest";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const executablePath =
  process.env.CHROMIUM_PATH ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((directory) => NAMES.map((name) => join(directory, name)))
    .find(existsSync);
const MISSING = "Chromium is not installed: put it on PATH, or set CHROMIUM_PATH";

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

// WebGL is drawn by the processor, where every pixel and every frame of an animation costs time. Layout is unchanged.
const LIGHT_RENDERING = { deviceScaleFactor: 0.25, reducedMotion: "reduce" };

/**
 * Call it once in a test file. It gives a `test` whose function gets `open(url, contextOptions)`, which loads a page in a
 * fresh profile and gives `{ page, problems, requests }`: console errors and uncaught exceptions, and every address asked for.
 * Without Chromium the tests skip and say so. In CI they fail.
 */
export function browserTests() {
  let browser;
  afterAll(async () => (await browser)?.close());

  async function open(url, contextOptions = {}) {
    browser ??= chromium.launch({ executablePath, args: FLAGS });
    const context = await (await browser).newContext({ ...LIGHT_RENDERING, ...contextOptions });
    onTestFinished(() => context.close());
    context.setDefaultTimeout(90_000);
    const page = await context.newPage();
    const problems = [];
    const requests = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.message));
    context.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    return { page, problems, requests };
  }

  return (name, run) =>
    test(name, ({ skip }) => {
      if (executablePath) return run(open);
      if (process.env.CI) throw new Error(MISSING);
      console.warn(`Skipped "${name}". ${MISSING}.`);
      skip(MISSING);
    });
}
