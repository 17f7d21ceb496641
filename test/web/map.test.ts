import { expect, test } from "vitest";
import { contains, prepareShape } from "../../src/geo/shape.js";
import { json } from "../../src/sandbox/sample.js";
import { countryShapes } from "../../tools/map-shapes.mjs";
import { ALL_KINDS, layerOf } from "../../web/src/kinds.js";
import { HOUR, startApi } from "../support/api.js";
import { browserTests } from "../support/browser.js";
import { atBothSizes, press, until } from "../support/console.js";
import { catalogueOf, quake } from "../support/quakes.js";

const inBrowser = browserTests();
const SMALL = { viewport: { width: 1000, height: 640 } };

const stateOf = (page, layer, state) =>
  page.locator(`#layer-${layer} .status .badge`, { hasText: state }).waitFor({ state: "attached" });
const settled = (page) =>
  page.waitForFunction(() => document.querySelector(".layer .badge") && !document.querySelector(".badge.loading"));

inBrowser("the sandbox shows every layer, its banner and markets, and asks no other host", async (open) => {
  const { url, walk } = await startApi({ sandbox: true, now: Date.now() });
  const { page, problems, requests } = await open(url, SMALL);
  for (const layer of ["flights", "fires", "risk"]) await stateOf(page, layer, "sample");
  await page.getByText("Everything shown is invented").waitFor();
  await page.getByLabel("3 days").check();
  await settled(page);

  // The page decides what is in view by itself, and must agree with the request that it shows.
  for (const at of ["36,138,4", "-17,179,4", "30,-90,3"]) {
    await page.goto(`${url}/#at=${at}&range=3d&off=disease_outbreak,travel_advisory`);
    const disagreement = async () => {
      const [request, downloads, total] = await page.evaluate(() =>
        ["#downloads code", "#downloads", "#total"].map((selector) => document.querySelector(selector).textContent),
      );
      const { searchParams } = new URL(request);
      const fields = { ...Object.fromEntries(searchParams), kinds: searchParams.getAll("kinds") };
      const { length } = await walk("events/list-events", fields, "events");
      const knownByCountry = Number(/leaves out the (\d+)/.exec(downloads)?.[1] ?? 0);
      const expected = `${length + knownByCountry} events in view`;
      return length > 0 && total === expected ? undefined : `${total}, not ${expected}`;
    };
    await until(disagreement).toBeUndefined();
  }

  // An address that moves the map and goes into the past leaves no aircraft of the present on it.
  const [flight] = await walk("military/list-military-flights", {}, "flights");
  const at = `${flight.location.latitude},${flight.location.longitude}`;
  const off = [...ALL_KINDS.map(layerOf), "fires", "risk"];
  let offset = 1;
  const pointsAtMark = async () => {
    const { x, y, width, height } = await page.locator("#map[aria-busy=false]").boundingBox();
    offset = -offset;
    await page.mouse.move(x + width / 2 + offset, y + height / 2);
    return (await page.locator("#map canvas.pointing").count()) > 0;
  };
  await page.goto(`${url}/#at=${at},6&off=${off}`);
  await until(pointsAtMark).toBe(true);
  await page.goto(`${url}/#at=${at},5.9&off=${off}&range=2020-01-01/2020-01-02`);
  await stateOf(page, "flights", "no history");
  await until(pointsAtMark).toBe(false);

  await press(page, "Markets");
  await page.locator(".quote .sparkline").nth(6).waitFor();
  expect(requests.filter((address) => !address.startsWith(url))).toEqual([]);
  expect(problems).toEqual([]);
});

atBothSizes(
  inBrowser,
  "a failed provider is named on its layer and in the sources panel, beside those that want a key",
  async (open) => {
    const { url, upstream } = await startApi({ now: Date.now() });
    upstream.fail("nasa.gov", 502);
    const { page } = await open(url);
    await stateOf(page, "fires", "failed");
    await stateOf(page, "earthquake", "recorded");
    await stateOf(page, "wildfire", "not recorded");
    await press(page, "Layers");
    const trouble = page.locator("#layer-fires .layer-trouble");
    await until(() => trouble.innerText()).toMatch(
      /^The provider is not answering, and will be asked again\.\s+Details$/,
    );
    await trouble.getByText("Details").click();
    await until(() => trouble.innerText()).toMatch(/nasa-firms: .*502/);
    expect(await page.locator("#sandbox").isVisible()).toBe(false);

    await page.getByRole("button", { name: "Sources", exact: true }).click();
    const group = (title) => page.locator("#drawer section", { hasText: title }).innerText();
    await until(() => group("In trouble")).toMatch(/NASA FIRMS.*502/s);
    await until(() => group("Waiting for a setting")).toMatch(/\.env.*FINNHUB_API_KEY/s);
  },
);

inBrowser("hostile text from a provider or a model stays text, and the page runs no inline script", async (open) => {
  const now = Date.now();
  const hostile =
    '<img src=x onerror="window.struck=1"><script>window.struck=1</script> [x](javascript:window.struck=1)';
  const { url, upstream } = await startApi({ now, env: { GROQ_API_KEY: "invented-key" } });
  const feature = quake("bad", now - HOUR, { place: hostile, mag: 9 });
  feature.properties.url = "javascript:window.struck=1";
  upstream.answer("usgs.gov", catalogueOf([feature]));
  upstream.answer(
    "groq.com",
    json({ choices: [{ finish_reason: "stop", message: { content: `Calm [1]. ${hostile}` } }] }),
  );
  const { page } = await open(url, SMALL);
  await page.locator(".events button", { hasText: "onerror" }).click();
  await page.locator("#card").getByText("Depth").waitFor();
  expect(await page.locator("#card-title").textContent()).toContain("onerror");
  expect(await page.locator("#card img, .events img, a[href^=javascript]").count()).toBe(0);
  await page.getByRole("combobox", { name: "Search for a place" }).fill("Ukraine");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Write today's brief" }).click();
  expect(await page.locator(".prose").textContent()).toContain("onerror");
  expect(await page.locator(".prose img, .prose a, body script, a[href^=javascript]").count()).toBe(0);
  await page.addScriptTag({ content: "window.struck = 1" }).catch(() => undefined);
  expect(await page.evaluate("window.struck")).toBeUndefined();
});

inBrowser(
  "on a phone's width nothing overflows, and the keyboard opens a country with its history and closes it",
  async (open) => {
    const { url, ok, clock } = await startApi({ sandbox: true, now: Date.now() - 24 * HOUR });
    await ok("intelligence/get-risk-scores");
    clock.advance({ days: 1 });
    const { page } = await open(url, { viewport: { width: 360, height: 740 } });
    await press(page, "Layers");
    await page.locator("#layer-risk .items button").first().waitFor({ state: "attached" });
    await page.locator("#layer-risk summary").press("Enter");
    await page.keyboard.press("Tab");
    const [, country] = (await page.locator(":focus").textContent()).split(" · ");
    await page.keyboard.press("Enter");

    await page.locator("#drawer .score").waitFor();
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    await page.keyboard.press("Escape");
    expect([await page.locator("#drawer").isVisible(), await page.locator(":focus").textContent()]).toEqual([
      false,
      expect.stringContaining(country),
    ]);
  },
);

const shapes = countryShapes().features;

test.each([
  [44.95, 34.1, "UA"],
  [27.15, -13, "EH"],
  [31.6, -8, "MA"],
  [9.56, 44.06, "SO"],
  [42.66, 21.16, "XK"],
  [67, -177, "RU"],
])("the shape at %d, %d is that of %s", (latitude, longitude, code) => {
  const found = shapes.filter(
    ({ geometry }) => geometry.coordinates.length > 0 && contains(prepareShape(geometry), { latitude, longitude }),
  );
  expect(found.map(({ properties }) => properties.code)).toEqual([code]);
});
