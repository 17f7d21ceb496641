import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { verifyWebhook } from "../../client/src/index.js";
import { seriesKey } from "../../src/datasets/series/keys.js";
import { ALLOW_LOOPBACK, GET, LIST, UPDATE } from "../support/alerts.js";
import { HOUR } from "../support/api.js";
import { browserTests } from "../support/browser.js";
import { atBothSizes, expectUsable, partOf, press, textOf, until } from "../support/console.js";
import { eventAt, startEvents } from "../support/events.js";
import { startMailServer, startReceiver } from "../support/receivers.js";
import { newsOf } from "../support/series.js";

const inBrowser = browserTests();
const HOSTILE = "<img src=x onerror=alert(1)>";

const says = (page, text) => page.locator("#drawer").getByText(text).first().waitFor();
const cameraOf = async (page) => (await partOf(page, "at"))?.split(",").map(Number);
const isNear = (lat, lon, degrees) => (camera) =>
  Math.abs(camera?.[0] - lat) < degrees && Math.abs(camera?.[1] - lon) < degrees;

atBothSizes(
  inBrowser,
  "a search leads by keyboard to a place, its situation and its risk, now and as known",
  async (open) => {
    const now = Date.now();
    const env = { WORLDMON_DISABLED_PROVIDERS: "ucdp,unhcr,world-bank,ioda,adsb-lol,opensky" };
    const api = await startEvents({ now: now - 20 * HOUR, env });
    const nearKyiv = (title) => eventAt(title, { at: now - 21 * HOUR, where: [50.5, 30.5], countries: ["UA"], title });
    await api.record(nearKyiv("Known at once"));
    await api.ok("intelligence/get-risk-scores");
    api.clock.advance({ hours: 20 });
    newsOf(api, { [now - (now % (HOUR / 4))]: { armed: 3, other: 7 } });
    await api.record(nearKyiv(HOSTILE));
    const points = [
      [30, 20, 0.9],
      [29, 25, 0.9],
      [20, 0, 0.1],
      [10, 35, 0.9],
    ].flatMap(([hours, value, coverage]) => [
      { series: seriesKey("risk/UA", hours > 24 ? 1 : 2), atMs: now - hours * HOUR, value },
      { series: seriesKey("risk/UA/coverage", hours > 24 ? 1 : 2), atMs: now - hours * HOUR, value: coverage },
    ]);
    await api.app.store.history.series.record({ points });
    const { page } = await open(`${api.url}/#off=flights,fires`);
    const search = page.getByRole("combobox", { name: "Search for a place" });

    await search.press("ArrowDown");
    expect(await page.locator("#find").getByRole("option").allTextContents()).toEqual(
      expect.arrayContaining(["Gibraltar", "Tuvalu", "Kosovo"]),
    );
    await expectUsable(page, "#find");
    await search.fill("qqqqxxxx");
    await page.getByText("No place is called").waitFor();

    // Enter comes before the list does.
    await search.fill("kiev");
    await page.keyboard.press("Enter");
    await says(page, HOSTILE);
    expect(await page.locator("#drawer h2:focus").textContent()).toBe("Kyiv");
    await until(() => cameraOf(page)).toSatisfy(isNear(50.45, 30.52, 0.3));
    const chart = () => page.getByRole("img", { name: /^Risk in Ukraine/ }).getAttribute("aria-label");
    await until(chart).toMatch(/Formula 1: 2 scores, from 20 to 25\. Formula 2: 1 score, from 35 to 35/);
    await says(page, /A gap is a time with no score.*Not enough was known for a score in \d hour.*The formula changed/);
    await expectUsable(page);

    const asOf = new Date(now - 15 * HOUR).toISOString();
    await page.goto(
      `${api.url}/#at=50,30,5&off=flights,fires&as_of=${asOf}&panel=place&subject=${await partOf(page, "subject")}`,
    );
    await until(chart).toMatch(/Formula 1: 2 scores, from 20 to 25\.$/);
    await says(page, "Known at once");
    await says(page, `as known at ${asOf.slice(0, 16).replace("T", " ")} UTC`);
    expect(await page.locator("#drawer").textContent()).not.toContain(HOSTILE);
    await page.goBack();
    await says(page, HOSTILE);

    await search.fill("tripoli");
    await page.getByRole("option", { name: /Lebanon/ }).waitFor();
    await page.keyboard.press("ArrowDown");
    await until(() => page.getByRole("option", { selected: true, name: /Tripoli/ }).textContent()).toContain("Lebanon");
    await search.fill("tuvalu");
    await page.keyboard.press("Enter");
    await says(page, /^Not enough is known: there is no data/);
    await says(page, "No score is recorded");
    expect(await page.locator("#drawer .score").count()).toBe(0);
    await until(() => cameraOf(page)).toSatisfy(isNear(-8, 178.5, 2.5));
    const [map, sheet] = [await page.locator("#map").boundingBox(), await page.locator("#drawer").boundingBox()];
    expect(map.height).toBeGreaterThan(180);
    expect(Math.max(sheet.y - map.y - map.height, map.x - sheet.x - sheet.width)).toBeGreaterThan(-1);

    await search.fill("black sea");
    await page.keyboard.press("Enter");
    await until(() => cameraOf(page)).toSatisfy(isNear(44, 34.5, 2));
    // The sea is 14.5 degrees wide, and the world 512 pixels at zoom 0.
    expect((14.5 / 360) * 512 * 2 ** (await cameraOf(page))[2]).toBeLessThan(map.width);
  },
);

atBothSizes(inBrowser, "a watchlist is made, given channels, edited against a rival and deleted", async (open) => {
  const { mails, env } = await startMailServer();
  const api = await startEvents({ now: Date.now(), env: { ...ALLOW_LOOPBACK, ...env } });
  await api.record(eventAt("quake", { at: Date.now() - HOUR, where: [24.8, 121.1], title: "M 6.4, near Hsinchu" }));
  api.app.startDelivery();
  const receiver = await startReceiver(() => [410]);
  const { page } = await open(`${api.url}/#at=0,180,3&off=flights,fires,risk&panel=watchlists`);
  const saved = async () => (await api.ok(GET, { id: (await api.ok(LIST)).watchlists[0].id })).watchlist;
  const drop = (text) =>
    page.evaluate((own) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([own], "plants.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, text);
  const draw = async (figure, ...offsets) => {
    await press(page, figure);
    await says(page, "Click or tap");
    const { x, y, width, height } = await page.locator("#map").boundingBox();
    for (const [right, down] of offsets) await page.mouse.click(x + width / 2 + right, y + height / 2 + down);
    if (offsets.length > 1) await press(page, "Finish");
  };

  await press(page, "New watchlist");
  await page.getByLabel("Name", { exact: true }).fill(HOSTILE);
  await page.getByLabel("Severity").selectOption("MINOR");
  await page.getByLabel("Confidence").selectOption("HIGH");
  await page.getByText("Add a threshold").click();
  await page.getByLabel("Series").fill("risk/SD");
  await page.getByLabel("Value").fill("60");
  await press(page, "Add threshold");
  // At zoom 3 the world is 4,096 pixels wide, so 57 pixels are 5 degrees.
  await draw("Draw a lane", [-57, 0], [57, 0]);
  await says(page, "Lane · within 50 km");
  await draw("Draw an area", [-57, 0], [0, -57], [0, 57]);
  await says(page, "2 sites");
  await draw("Draw a site", [57, 0]);
  await says(page, "3 sites");

  await drop("name,lat,lon,owner\nHsinchu,24.8,121,Ann\nNowhere,north,5,Bo\n");
  await says(page, /row 3.*north/i);
  await says(page, /owner/);
  await expectUsable(page);
  await press(page, "Add 1 site");
  await press(page, "Preview");
  await says(page, /M 6\.4, near Hsinchu/);
  await says(page, "10 km from Hsinchu");

  // A draft outlives its panel.
  await press(page, "Close");
  await page.goBack();
  await says(page, "4 sites");
  await press(page, "Save");
  await says(page, "It has no channel");
  await page.getByText("Add a channel").click();
  expect(await saved()).toMatchObject({ min_confidence: "HIGH", conditions: [{ series: "risk/SD", above: 60 }] });
  const [site, area, lane, plant] = (await saved()).sites;
  const degrees = ({ geometry }) =>
    JSON.parse(geometry)
      .coordinates.flat(2)
      .map((each) => Math.round(each) + 0);
  expect([Math.round(site.lon), degrees(lane), degrees(area).length, plant.name]).toEqual([
    -175,
    [175, 0, -175, 0],
    8,
    "Hsinchu",
  ]);

  await page.getByLabel("Address").fill(receiver.url);
  await page.keyboard.press("Enter");
  const secret = await page.getByLabel("Signing secret").inputValue();
  expect(await page.locator("#drawer").textContent()).not.toContain("It has no channel");
  await press(page, "Send a test");
  await says(page, "Not delivered after 1 attempt: the receiver answered 410.");
  await expectUsable(page);
  receiver.answer = () => [204];
  await press(page, "Send again");
  await page.locator(".delivery .badge", { hasText: "delivered" }).waitFor();
  expect((await verifyWebhook(secret, receiver.requests[1])).type).toBe("test");

  page.on("dialog", (dialog) => dialog.accept());
  await press(page, "I have saved it");
  await press(page, "New secret");
  const rotated = await page.getByLabel("Signing secret").inputValue();
  expect(rotated).not.toBe(secret);
  await press(page, "Send a test");
  await until(() => receiver.requests.length).toBe(3);
  expect((await verifyWebhook(rotated, receiver.requests[2])).type).toBe("test");

  const channel = (type) => page.locator("#drawer li:has(.actions)", { hasText: new RegExp(`^${type}`) });
  const addChannel = async (type, label, address) => {
    await page.getByText("Add a channel").click();
    await page.getByLabel("Type").selectOption(type);
    await page.getByLabel(label).fill(address);
    await press(page, "Add");
  };
  await addChannel("Slack", "Incoming webhook's address", `${receiver.url}/slack-token`);
  await press(channel("Slack"), "Send a test");
  await until(() => receiver.requests[3]).toMatchObject({ path: "/slack-token", json: { blocks: expect.any(Array) } });
  expect(await page.locator("#drawer").textContent()).not.toContain("slack-token");

  await addChannel("Email", "Recipient", "ops@elsewhere.example");
  await page.locator("#drawer .trouble", { hasText: /^The address .*WORLDMON_EMAIL_ALLOWED_DOMAINS/ }).waitFor();
  await page.getByLabel("Recipient").fill("ops@example.org");
  await press(page, "Add");
  await press(channel("Email"), "Send a test");
  await until(() => mails.map(({ to }) => to)).toEqual([["ops@example.org"]]);

  // A change of channels that meets a rival's is not made, and can then be made again.
  const rename = async (name) => api.ok(UPDATE, { id: (await saved()).id, version: (await saved()).version, name });
  await rename("Plants");
  await press(channel("Slack"), "Remove");
  await says(page, "Nothing was changed, because this watchlist was changed elsewhere");
  await press(channel("Slack"), "Remove");
  await says(page, "Slack, since removed");
  expect((await saved()).channels.map(({ type }) => type)).toEqual(["webhook", "email"]);

  await press(page, "Edit or preview");
  await press(page, "Remove all");
  await page.getByRole("combobox", { name: "Add a place by name" }).fill("Hormuz");
  await page.keyboard.press("Enter");
  await says(page, "1 site");
  await press(page, "Remove risk/SD rises above 60");
  // A threshold that is typed is saved, though it was not added.
  await page.getByText("Add a threshold").click();
  await page.getByLabel("Series").fill("risk/UA");
  await page.getByLabel("Alert when it").selectOption("below");
  await page.getByLabel("Value").fill("0.5");
  await rename("Renamed");
  await press(page, "Save");
  await says(page, "Not saved: this watchlist was changed after you began editing it.");
  expect((await saved()).site_count).toBe(4);
  await press(page, "Save anyway");
  await says(page, "Send a test");
  expect(await saved()).toMatchObject({
    name: "Renamed",
    conditions: [{ series: "risk/UA", below: 0.5 }],
    sites: [{ place: "chokepoint:hormuz" }],
  });
  expect(await page.locator("#drawer :is(img, .secret)").count()).toBe(0);

  await press(page, "Delete");
  await says(page, "You have no watchlist yet.");
  expect((await api.ok(LIST)).watchlists).toEqual([]);
});

atBothSizes(
  inBrowser,
  "a dismissed key dialog has a way back, and the key clears every error, serves downloads and /docs, and is in no address",
  async (open) => {
    const key = "an-invented-key-for-the-console";
    const { url, record } = await startEvents({ sandbox: true, now: Date.now(), env: { WORLDMON_API_KEYS: key } });
    await record(eventAt("quake", { at: Date.now() - HOUR, where: [0, 0] }));
    const { page, requests } = await open(`${url}/#off=fires,risk&panel=watchlists`);
    await page.locator("#key").fill("wrong");
    await page.keyboard.press("Enter");
    await page.getByText("The API key is not known.").waitFor();
    await expectUsable(page, "#key-dialog");
    await page.keyboard.press("Escape");
    await says(page, "This needs a valid API key.");

    await press(page, "Key");
    await page.locator("#key").fill(key);
    await page.keyboard.press("Enter");
    await says(page, "You have no watchlist yet.");
    await textOf(page, "#layer-flights .status").toContain("sample");
    expect(await page.locator("body").textContent()).not.toMatch(/API key is needed|valid API key/);
    await page.getByText("Everything shown is invented").waitFor();

    await press(page, "Close");
    await page.locator("#downloads summary").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "CSV" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toMatch(/^\uFEFF"id","kind"/);
    expect([...requests, await page.evaluate("location.href")].join()).not.toContain(key);

    await page.getByRole("link", { name: "API", exact: true }).click();
    await page.locator("article").first().waitFor();
    await until(() => page.locator("#key").inputValue()).toBe(key);
  },
);
