import { afterAll, onTestFinished, test } from "vitest";
import { chromiumPath, LIGHT_RENDERING, launchChromium, NO_CHROMIUM } from "../../tools/chromium.js";

/**
 * Call it once in a test file. It gives a `test` whose function gets `open(url, contextOptions)`, which loads a page in a
 * fresh profile and gives `{ page, problems, requests }`: console errors and uncaught exceptions, and every address asked for.
 * Without Chromium the tests skip and say so. In CI they fail.
 */
export function browserTests() {
  let browser;
  afterAll(async () => (await browser)?.close());

  async function open(url, contextOptions = {}) {
    browser ??= launchChromium();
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
      if (chromiumPath) return run(open);
      if (process.env.CI) throw new Error(NO_CHROMIUM);
      console.warn(`Skipped "${name}". ${NO_CHROMIUM}.`);
      skip(NO_CHROMIUM);
    });
}
