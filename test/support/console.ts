import { createRequire } from "node:module";
import { expect } from "vitest";

const axe = createRequire(import.meta.url)("axe-core");

export const DESK = { width: 1366, height: 650 };
export const PHONE = { width: 390, height: 780 };

/** Declares a test once for each size. `run` gets `open(url, contextOptions)` for that size, and the size. */
export function atBothSizes(inBrowser, name, run) {
  for (const [size, viewport] of Object.entries({ desk: DESK, phone: PHONE }))
    inBrowser(`on a ${size}, ${name}`, (open) => run((url, options) => open(url, { viewport, ...options }), viewport));
}

export const until = (read) => expect.poll(read, { interval: 100 });
export const textOf = (page, selector) => until(() => page.locator(selector).textContent());
export const press = (within, name) => within.getByRole("button", { name, exact: true }).first().click();
// `page.url()` can lag behind the page.
export const partOf = (page, name) =>
  page.evaluate((own) => new URLSearchParams(location.hash.slice(1)).get(own), name);

/** Nothing is wider than the page or than `selector`, and axe-core finds nothing serious in it. */
export async function expectUsable(page, selector = "#drawer") {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const overflows = (own) =>
    [document.documentElement, document.querySelector(own)].map((each) => each.scrollWidth - each.clientWidth);
  await until(() => page.evaluate(overflows, selector)).toEqual([0, 0]);
  // A button is dimmed while its action runs.
  await page.locator("[aria-disabled=true]").first().waitFor({ state: "detached" });
  const { violations } = await page.evaluate((own) => window.axe.run(own, { resultTypes: ["violations"] }), selector);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
