import { expect, test } from "vitest";
import { html, prose } from "../../src/server/pages/reference/html.js";
import { issueKey } from "../support/access.js";
import { startApi } from "../support/api.js";
import { browserTests } from "../support/browser.js";
import { atBothSizes } from "../support/console.js";
import { catalogueOf, quake } from "../support/quakes.js";

const inBrowser = browserTests();

test("comments stay text in the page", () => {
  expect(html`<p title="${'"x'}">${prose("<b> & `<i>`")}</p>`.text).toBe(
    '<p title="&#34;x">&#60;b&#62; &#38; <code>&#60;i&#62;</code></p>',
  );
});

inBrowser("/docs lists every operation, loads nothing else, and is searchable by keyboard", async (open) => {
  const api = await startApi({ sandbox: true });
  const { page, problems, requests } = await open(`${api.url}/docs`);
  expect(await page.locator("article").count()).toBe(api.app.operations.length);

  await page.keyboard.press("/");
  await page.keyboard.type("seismology epicentre blasts");
  expect(await page.locator("article:visible h3").allTextContents()).toEqual(["list-earthquakes"]);
  expect(await page.locator("nav a:visible").allTextContents()).toEqual(["seismology", "list-earthquakes"]);
  expect([problems, requests]).toEqual([[], [`${api.url}/docs`]]);
  expect((await fetch(`${api.url}/docs`)).headers.get("content-security-policy")).toMatch(
    /^default-src 'none'; script-src 'sha256-[^' ]+'; /,
  );
});

inBrowser("Send calls the operation with the key, and shows a provider's text as text", async (open) => {
  const now = Date.now();
  const api = await startApi({ now });
  const place = "<img src=x onerror=alert(1)>";
  api.upstream.answer("usgs", catalogueOf([quake("q1", now - 1000, { place })]));
  const { key } = await issueKey(api);
  const { page } = await open(`${api.url}/docs`);
  const article = page.locator("#seismology_list_earthquakes");

  await article.getByRole("button").click();
  expect(await article.locator(".failed").textContent()).toMatch(/^Status 401/);
  await page.fill("#key", key);
  await article.getByRole("button").click();
  await article.getByText(/^Status 200/).waitFor();
  expect(JSON.parse(await article.locator(".reply").textContent()).earthquakes[0].place).toBe(place);
  expect(await page.locator("img").count()).toBe(0);
  expect(await article.textContent()).not.toContain(key);
});

atBothSizes(
  inBrowser,
  "/docs/ leads to the page, which links to the map and marks a refusal that comes as a 200",
  async (open) => {
    const api = await startApi({ sandbox: true });
    const { page } = await open(`${api.url}/docs/`);
    expect(page.url()).toBe(`${api.url}/docs`);
    expect(await page.getByRole("link", { name: "Map", exact: true }).evaluate(({ href }) => href)).toBe(`${api.url}/`);

    const article = page.locator("#infrastructure_record_baseline_snapshot");
    await article.getByRole("button").click();
    await article.getByText(/^Status 200 in \d+ ms$/).waitFor();
    expect(await article.locator(".failed").count()).toBe(0);
    await article.getByLabel("JSON body").fill('{"updates": []}');
    await article.getByRole("button").click();
    expect(await article.locator(".failed").textContent()).toMatch(/^Status 200 .* but with an error: .*updates/);
  },
);
