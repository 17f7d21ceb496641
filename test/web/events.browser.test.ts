import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import {
  Event_Kind as Kind,
  Event_LocationPrecision as Precision,
  Event_Severity as Severity,
  Event_Status as Status,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { allProviders } from "../../src/providers/registry.js";
import { ALL_KINDS, layerOf } from "../../web/src/kinds.js";
import { DAY, HOUR, startApi } from "../support/api.js";
import { browserTests } from "../support/browser.js";
import { atBothSizes, DESK, expectUsable, partOf, press, textOf, until } from "../support/console.js";
import { eventAt, square, startEvents } from "../support/events.js";
import { archive, fakeSource, startIngesting } from "../support/ingestion.js";
import { noRedis, startRedis } from "../support/redis.js";

const inBrowser = browserTests();
const env = { WORLDMON_DISABLED_PROVIDERS: allProviders.map(({ id }) => id).join() };
const POLLED = "flights,fires,risk";

const titles = (page) => until(() => page.locator(".events .title").allTextContents());

/** A browser under test has no hidden tabs, so the page is only told that it is in one. */
const setHidden = (page, value) =>
  page.evaluate((own) => {
    Object.defineProperty(document, "hidden", { value: own, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

async function downloadedIds(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "CSV" }).click(),
  ]);
  const rows = parse(readFileSync(await download.path()), { bom: true, columns: true });
  return rows.map(({ id }) => id).sort();
}

/** Clicks some pixels east of the map's middle, once it is drawn, and gives what is then selected. */
async function clickAt(page, pixels) {
  await page.locator("#map[aria-busy=false]").waitFor();
  const { x, y, width, height } = await page.locator("#map").boundingBox();
  await page.mouse.click(x + width / 2 + pixels, y + height / 2);
  return partOf(page, "selected");
}

atBothSizes(inBrowser, "the list, cards, downloads, timeline and address follow the view", async (open, viewport) => {
  const now = Date.now();
  const api = await startEvents({ now: now - 2 * HOUR, env });
  const event = (id, where, fields) => eventAt(id, { title: id, at: now - 3 * HOUR, where, ...fields });
  // At zoom 5 a degree of longitude is 45.5 pixels.
  await api.record(
    event("small", [30, 150], { severity: Severity.MINOR }),
    event("large", [30, 150.5], { severity: Severity.EXTREME, warning: { text: "Long. ".repeat(400) } }),
    event("flood", [20, 145], {
      kind: Kind.FLOOD,
      severity: Severity.SEVERE,
      shape: square(19, 140, 12),
      lastsMs: Infinity,
    }),
    event("far", [-30, -70]),
    event("old", [30, 149], { at: now - 3 * DAY }),
  );
  api.clock.advance({ hours: 2 });
  const { page, requests } = await open(`${api.url}/#at=30,150,5&off=${POLLED}`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await titles(page).toEqual(["large", "flood", "small"]);

  const asked = (pattern) => requests.filter((url) => pattern.test(url)).length;
  await api.record(event("late", [29, 151], { severity: Severity.MODERATE }));
  await titles(page).toEqual(["large", "flood", "late", "small"]);
  expect(asked(/list-changes.*cursor/)).toBe(1);

  // A hidden tab lets go of its stream, and takes it up where it stopped.
  await Promise.all([
    page.waitForEvent("requestfailed", (request) => request.url().includes("list-changes")),
    setHidden(page, true),
  ]);
  await api.record(event("late", [29, 151], { after: 1, severity: Severity.MODERATE, title: "later" }));
  await setHidden(page, false);
  await titles(page).toEqual(["large", "flood", "later", "small"]);
  expect([asked(/list-changes.*cursor/), asked(/compact=true/)]).toEqual([2, 1]);

  await textOf(page, "#total").toBe("4 events in view");
  await until(() => clickAt(page, 0)).toBe("event/small");
  await until(() => clickAt(page, -25)).toBe("event/flood");
  await until(() => clickAt(page, 23)).toBe("event/large");
  await page.locator("#card").getByText("Long.").waitFor();
  const card = await page.locator("#card").boundingBox();
  const map = await page.locator("#map").boundingBox();
  expect(
    Math.min(card.x, card.y, viewport.width - card.x - card.width, viewport.height - card.y - card.height),
  ).toBeGreaterThan(-1);
  expect(viewport === DESK || card.y > map.y + map.height - 1).toBe(true);
  await until(() => page.locator("#layer-earthquake .badge, #card .badge").allTextContents()).toEqual([
    "not recorded",
    "not recorded",
  ]);
  await expectUsable(page, "body");
  await page.keyboard.press("Escape");
  expect(await clickAt(page, 120)).toBe(null);
  await page.locator("#legend summary").click();
  await page.getByText("Grey is unknown, not calm.").waitFor();
  await page.locator("#legend summary").click();

  await page.locator("#downloads summary").first().click();
  expect(await downloadedIds(page)).toEqual(["flood", "large", "late", "small"]);
  await press(page, "Copy");
  await until(() => page.evaluate("navigator.clipboard.readText()")).toMatch(
    `${api.url}/api/events/v1/list-events?start=`,
  );
  await page.route(/_format=csv/, (route) => route.abort(), { times: 1 });
  await page.getByRole("link", { name: "CSV" }).click();
  await page.getByText("The download failed, and nothing was saved.").waitFor();

  // The axis is four days long, so the event of three days ago is a quarter of the way along.
  const track = await page.locator(".track").boundingBox();
  await page.mouse.move(track.x + 0.15 * track.width, track.y + 25);
  await page.mouse.down();
  await page.mouse.move(track.x + 0.35 * track.width, track.y + 25);
  await page.mouse.up();
  await titles(page).toEqual(["old"]);
  expect(await downloadedIds(page)).toEqual(["old"]);
  await until(() =>
    page.locator(".step:has(div)").evaluateAll((steps) => steps.map(({ title }) => title.match(/(\d+) began/)[1])),
  ).toEqual(["1", "4"]);
  await page.goBack();
  await textOf(page, "#total").toBe("4 events in view");
  await until(() => page.getByLabel("24 h").isChecked()).toBe(true);

  await page.locator("#dates").click();
  await page.getByLabel("As known at").fill(new Date(now - HOUR).toISOString().slice(0, 16));
  await press(page, "Show");
  await titles(page).toEqual(["large", "flood", "small"]);
  expect(await downloadedIds(page)).toEqual(["flood", "large", "small"]);
  await page.getByLabel("7 days").check();
  await page.getByRole("link", { name: "API" }).click();
  await page.waitForURL(/docs/);
  await page.goBack();
  await titles(page).toEqual(["large", "flood", "later", "small", "old"]);
  await until(() => page.getByLabel("7 days").isChecked()).toBe(true);

  await page.locator(".events button", { hasText: "late" }).click();
  await api.record(event("late", [29, 151], { after: 2, status: Status.RETRACTED }));
  await titles(page).toEqual(["large", "flood", "small", "old"]);
  await page.locator("#card").getByText("withdrawn by its provider").waitFor();
  await press(page, "Close the card");
  await press(page, "Layers");
  await until(() => clickAt(page, 0)).toBe("event/small");
  // On a phone the card covers the switch, which the keyboard still reaches.
  await page.getByLabel("Earthquakes").press("Space");
  await textOf(page, "#total").toBe("1 event in view");
  expect([await page.locator("#card").isVisible(), await partOf(page, "selected")]).toEqual([false, null]);
  await press(page, "In view");
  await page.locator("#downloads").evaluate((details) => details.toggleAttribute("open", true));
  expect(await downloadedIds(page)).toEqual(["flood"]);

  const country = { kind: Kind.DISEASE_OUTBREAK, countries: ["PY"], locationPrecision: Precision.COUNTRY };
  await api.record(event("outbreak", [-23, -58], country));
  await page.goto(`${api.url}/#at=-23,-58,5&off=${POLLED}`);
  await textOf(page, "#downloads").toContain("leaves out the 1 ");
  await page.goto(`${api.url}/#at=-30,-70,7&off=${POLLED}`);
  await titles(page).toEqual(["far"]);
  expect(await downloadedIds(page)).toEqual(["far"]);

  // Every kind is listed, and a track is clicked along its line. The address alone brings the card back.
  const line = {
    type: "LineString",
    coordinates: [
      [-101, -40],
      [-99, -40],
    ],
  };
  await api.record(
    ...ALL_KINDS.map((kind) => event(kind, [-39, -100], { kind: Kind[kind] })),
    event("track", [-40, -101], { kind: Kind.CYCLONE, shape: line }),
  );
  await page.goto(`${api.url}/#at=-40,-100,5&off=${POLLED}`);
  await textOf(page, "#total").toBe(`${ALL_KINDS.length + 1} events in view`);
  await until(() => clickAt(page, 20)).toBe("event/track");
  await page.reload();
  await textOf(page, "#card-title").toBe("track");
});

atBothSizes(
  inBrowser,
  "an empty map says whether it was recorded, and a provider that hangs is not loading for long",
  async (open) => {
    const source = fakeSource("quakes", { archive: { ...archive(2 * DAY), startsAtMs: () => 0 } });
    const api = await startIngesting([source], { now: Date.now(), timing: { coldWaitMs: 2000 } });
    api.upstream.answer("", () => new Promise(() => undefined));
    const off = ALL_KINDS.slice(1).map(layerOf);
    const { page } = await open(`${api.url}/healthz`);
    await page.clock.install();
    await page.goto(`${api.url}/#off=${off},fires,risk`);
    await textOf(page, "#in-view .notes").toContain("All of this range was recorded");
    expect(await page.locator("#coverage").isVisible()).toBe(false);
    await Promise.all([page.waitForResponse(/list-events.*page_size=1/), page.clock.fastForward(21_000)]);
    await textOf(page, "#layer-flights .status").toBe("failed");

    source.isDown = true;
    api.clock.advance({ seconds: 61 });
    await page.clock.fastForward(40_000);
    await textOf(page, "#layer-earthquake .status").toBe("stale");
    await page.locator("#coverage").getByText("Gaps in coverage: Earthquakes").waitFor();
    await textOf(page, "#in-view .notes").toContain("something may have happened");
    await page.locator("#map.unrecorded").waitFor();
  },
);

inBrowser("50,000 events are all counted, the worst lead the list, and moving asks for none again", async (open) => {
  const now = Date.now();
  const api = await startEvents({ now, env });
  // A grid of 200 rows by 250 columns, half a degree apart.
  for (let row = 0; row < 200; row += 10) {
    const events = Array.from({ length: 2500 }, (_, index) => {
      const where = [(row + Math.floor(index / 250)) / 2 - 50, (index % 250) / 2];
      const severity = where.join() === "0,60" ? Severity.EXTREME : 1 + (index % 3);
      return eventAt(where.join(), { title: where.join(), at: now - HOUR - index * 1000, where, severity });
    });
    await api.history.events.commit({ events, covered: [] });
  }
  const { page, requests } = await open(`${api.url}/#off=${POLLED}`, { viewport: DESK });
  await textOf(page, "#total").toBe("50,000 events worldwide");
  expect(await page.locator(".events .title").first().textContent()).toBe("0,60");
  expect(await page.locator(".events li").count()).toBe(50);

  const reads = () => requests.filter((url) => url.includes("compact=true"));
  const before = reads().length;
  await page.goto(`${api.url}/#at=0,60,10&off=${POLLED}`);
  await textOf(page, "#total").toBe("1 event in view");
  await until(() => clickAt(page, 0)).toBe("event/0,60");
  // A range within the one that was read needs no read either.
  await page.getByLabel("6 h").check();
  await textOf(page, "#total").toBe("1 event in view");
  await page.getByLabel("24 h").check();
  await textOf(page, "#mode").toBe("live");
  expect(reads()).toHaveLength(before);

  // Told that the world has too many, it reads only what is in view.
  await page.route(/get-event-counts\?start=\d+$/, (route) =>
    route.fulfill({ json: { counts: [{ count: 100_001 }] } }),
  );
  await page.getByLabel("3 days").check();
  await textOf(page, "#in-view .notes").toContain("The range is so full");
  await page.goto(`${api.url}/#at=1,61,10&off=${POLLED}&range=3d`);
  await titles(page).toEqual(["1,61"]);
  expect(
    reads()
      .slice(before)
      .map((url) => url.includes("sw_lat")),
  ).toEqual([true, true]);
});

if (!noRedis)
  inBrowser("a server that records no events shows what its providers say now", async (open) => {
    const redis = await startRedis();
    const { url } = await startApi({ now: Date.now(), dataDir: "unused", env: { WORLDMON_REDIS_URL: redis.url } });
    const { page } = await open(`${url}/#off=${POLLED}`, { viewport: DESK });
    await textOf(page, "#in-view .notes").toContain("This server records no events");
    await textOf(page, "#layer-earthquakes .status").toMatch(/^\d+fresh$/);
  });
