import { createRequire } from "node:module";
import { expect } from "vitest";

const axe = createRequire(import.meta.url)("axe-core");

export const DESK = { width: 1366, height: 650 };
export const PHONE = { width: 390, height: 780 };

/** At both sizes, nothing is wider than the page or its panel, and axe-core finds nothing serious in `selector`. */
export async function expectUsable(page, selector = "#drawer") {
  const before = page.viewportSize();
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const size of [before.width === DESK.width ? PHONE : DESK, before]) {
    await page.setViewportSize(size);
    const overflows = (own) =>
      [document.documentElement, document.querySelector(own)].map((each) => each.scrollWidth - each.clientWidth);
    expect(await page.evaluate(overflows, selector)).toEqual([0, 0]);
  }
  const { violations } = await page.evaluate((own) => window.axe.run(own, { resultTypes: ["violations"] }), selector);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
