import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readArticle, trackerDateOf } from "../../src/providers/usni/article.js";
import { DAY, sourceOf, startApi } from "../support/api.js";
import { answerFromSamples } from "../support/samples.js";

const GET = "military/get-fleet-report";
const TOTALS =
  "<table><tr><th>Underway</th><th>Total Battle Force</th><th>Deployed</th></tr><tr><td>6 (4, 2)</td><td>30<br>(20, 10)</td><td>9</td></tr></table>";
const read = (html) => readArticle({ url: "", title: "", date: "2026-10-12", html: TOTALS + html });

describe("serving", () => {
  test("a forced refresh fetches, but not twice in ten minutes, and is kept by no cache", async () => {
    const { ok, call, clock, upstream } = await startApi();
    expect(await ok(GET)).toMatchObject({
      cached: false,
      stale: false,
      error: "",
      report: { article_date: "2026-10-12" },
    });
    clock.advance({ minutes: 9 });
    const early = await ok(GET, { force_refresh: true });
    expect([early.cached, upstream.requests.length]).toEqual([true, 1]);
    expect(sourceOf(early, "usni").note).toContain("forced again from 2026-10-14T12:30:00Z");

    clock.advance({ minutes: 1 });
    expect((await ok(GET)).cached).toBe(true);
    const { body, headers } = await call(GET, { force_refresh: true });
    expect([body.cached, upstream.requests.length, headers.get("cache-control")]).toEqual([false, 2, "no-store"]);
  });

  test.each([
    ["a challenge page", { status: 403, body: "<html>Checking your browser</html>" }, "403"],
    ["last month's tracker", (request) => answerFromSamples({ ...request, nowMs: request.nowMs - 30 * DAY }), "older"],
  ])("%s leaves the last report, marked stale", async (_, answer, cause) => {
    const { ok, clock, upstream } = await startApi();
    const { report } = await ok(GET);
    upstream.answer("usni.org", answer);
    clock.advance({ hours: 7 });
    expect(await ok(GET)).toMatchObject({ report, cached: true, stale: true, error: expect.stringContaining(cause) });
  });

  test("of two RSS feeds, the newer tracker wins, whichever has it", async () => {
    for (const lagging of ["org/feed", "tracker/feed"]) {
      const { ok, upstream } = await startApi();
      upstream.fail("wp-json", 403);
      upstream.answer(lagging, (request) => answerFromSamples({ ...request, nowMs: request.nowMs - 21 * DAY }));
      expect((await ok(GET)).report.article_date).toBe("2026-10-12");
    }
  });
});

describe("reading", () => {
  test.each([
    ["Sept. 8, 2025", "2025-09-08"],
    ["April 10, 2023", "2023-04-10"],
    ["Feb. 30, 2026", undefined],
    ["Smarch 1, 2026", undefined],
  ])("a title dated %s gives %s", (date, expected) => {
    expect(trackerDateOf(`USNI News Fleet and Marine Tracker: ${date}`)).toBe(expected);
  });

  test("totals go by their headings, and a table may sit in a figure", async () => {
    const { battleForceSummary } = await readArticle({ html: `<figure class="wp-block-table">${TOTALS}</figure>` });
    expect(battleForceSummary).toMatchObject({ totalShips: 30, deployed: 9, underway: 6 });
  });

  test("a status belongs only to the ships that it is said of, and a home port is not one", async () => {
    const { vessels } = await read(`<h4>In Guam</h4>
      <p>USS A (DDG-1), cruiser USS B (CG-2) and USS C (DDG-3) are in port. USS D (DDG-4) sailed while USS E (DDG-5) is underway.</p>
      <p>USS F (DDG-6), homeported at Norfolk, Va., is at sea. USS G (DDG-7) is homeported in Rota, Spain. USS H (DDG-8) is not underway.</p>`);
    expect(vessels.map(({ status }) => status)).toEqual([
      "in_port",
      "in_port",
      "in_port",
      "",
      "underway",
      "underway",
      "",
      "",
    ]);
    expect(vessels.slice(5, 7).map(({ homePort }) => homePort)).toEqual(["Norfolk, Va.", "Rota, Spain"]);
  });

  test("what is doubtful is left out or flagged", async () => {
    const report = await read(`<p>USS Preface (DDG-1) is in the news.</p><h2>In the Sea of Samples</h2>
      <p class="wp-caption-text">USS Caption (DDG-2).</p>
      <p>USS Here (CVN-3) relieved USS Gone (CVN-4). USS Later (CVN-5) will replace it. It met USS Twice (DDG-6) and USS Nameless.</p>
      <h2>In Okinawa, Japan</h2><p>USS Twice (DDG-6) is in port. USS Odd (XYZ-7) is moored.</p>`);
    expect(report.vessels.map(({ hullNumber, region }) => [hullNumber, region])).toEqual([
      ["CVN-3", "Sea of Samples"],
      ["DDG-6", "Okinawa, Japan"],
      ["XYZ-7", "Okinawa, Japan"],
    ]);
    expect(report.regions.map(({ approximateLocation }) => approximateLocation?.latitude)).toEqual([undefined, 26.3]);
    expect(report.parsingWarnings).toEqual(
      [
        /Twice.*both/,
        /hull code of USS Odd/,
        /USS Gone.*left out/,
        /USS Later.*left out/,
        /USS Nameless.*no hull number/,
        /No place.*Sea of Samples/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });

  test.each([
    ["<h2>Near Hawaii</h2>", "Hawaii"],
    ["<p><b>Off the Coast of Norfolk:</b></p>", "Norfolk"],
    ["<h3>The Red Sea</h3>", "Red Sea"],
    ["<h2>IN THE Baltic</h2>", "Baltic"],
    ["<h2>Homeward Bound</h2>", ""],
    ["<p><b>Near Sample Island</b></p>", ""],
    ["<h2>Destroyer Squadron 15</h2>", "Japan"],
    ["<h3>Transiting the Sample Canal</h3>", ""],
    ["<h3>Ships near Hawaii</h3>", "Hawaii"],
    ["<p><b>Aircraft carrier</b></p>", "Japan"],
  ])("after In Japan, a ship under %s is in %j", async (heading, region) => {
    const { vessels, parsingWarnings } = await read(`<h2>In Japan</h2><p>USS A (DDG-1) is in port.</p>
      ${heading}<p>USS B (DDG-2) is underway.</p><h2>In Guam</h2><p>USS C (DDG-3) is in port.</p>`);
    expect(vessels.map((vessel) => vessel.region)).toEqual(["Japan", region, "Guam"]);
    expect(parsingWarnings).toEqual(region ? [] : [expect.stringMatching(/heading .* is not understood/)]);
  });

  test("a group is named once, where its flagship is, and ships after its roster are not its own", async () => {
    const { strikeGroups } = await read(`<h2>In Japan</h2><p>It trained with the Sample CSG and the Passing ARG.</p>
      <h2>In the Red Sea</h2><p>The Ann B. Sample Carrier Strike Group is there.</p><h3>Carrier Strike Group 2</h3>
      <p>USS Ann B. Sample (CVN-1), homeported at Norfolk, Va.</p><li>USS Escort (DDG-2)</li><p>USS Loner (DDG-3) is underway.</p>
      <h3>Carrier Strike Group 5</h3><p>USS Other (CVN-4)</p>`);
    expect(strikeGroups).toMatchObject([
      { name: "Ann B. Sample Carrier Strike Group", region: "Red Sea", hullNumbers: ["CVN-1", "DDG-2"] },
      { name: "Carrier Strike Group 5", hullNumbers: ["CVN-4"] },
    ]);
  });

  test("any fleet comes back whole, however it is marked up", async () => {
    const ship = fc.record({
      name: fc.constantFrom(
        "Template",
        "John Q. Sample",
        "O’Test",
        "Frank E. Placeholder Jr.",
        "Sample “Nick” Name",
        "The Samples",
      ),
      code: fc.constantFrom("CVN", "DDG", "T-AKE"),
      joint: fc.constantFrom("-", " ", "&#8211;", "&nbsp;"),
      space: fc.constantFrom(" ", "&nbsp;", "\n  "),
      italic: fc.constantFrom("em", "i", "span"),
      status: fc.constantFrom(["", ""], [" is underway.", "underway"], [" is in port.", "in_port"]),
    });
    const heading = fc.constantFrom(
      ["<h2>", "</h2>"],
      ["<H3>", "</H3>"],
      ["<p><strong>", "</strong></p>"],
      ["<p><b>", "</b><br></p>"],
    );
    const fleet = fc.array(fc.record({ heading, ships: fc.array(ship, { maxLength: 4 }) }), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.asyncProperty(fleet, async (sections) => {
      const expected = [];
      const html = sections.map(({ heading: [open, close], ships }, index) => {
        const region = ["Red Sea", "Baltic Sea", "Western Pacific", "Persian Gulf"][index];
        const items = ships.map(({ name, code, joint, space, italic, status: [words, status] }) => {
          expected.push({ name: `USS ${name}`, hullNumber: `${code}-${expected.length + 1}`, region, status });
          return `<li>USS${space}<${italic}>${name}${space}</${italic}>(${code}${joint}${expected.length})${words}</li>`;
        });
        return `${open}In the ${region}${close}<figure><figcaption>USS Photo (DDG-999)</figcaption></figure><ul>${items.join("")}</ul>`;
      });
      expect(await read(html.join("\n"))).toMatchObject({ vessels: expected, parsingWarnings: [] });
    });
    await fc.assert(property, { seed: 11, numRuns: 150 });
  });

  const PIECES = [
    "<h2>In Japan</h2>",
    "<b>In the ",
    "<p>",
    "</p>",
    "<figure>",
    "</figure>",
    "<td>",
    "<tr>",
    "<",
    "&#",
    "USS ",
    "Aa ",
    "A. ",
    "(CVN-1)",
    "(DDG 2) ",
    "(",
    " and ",
    ", homeported at ",
    " is in port. ",
    "The ",
    "The Aa CSG ",
    "includes ",
    "<h3>Carrier Strike Group 1</h3>",
    "relieved ",
    " ",
    "1",
  ];

  test("any jumble gives a report that agrees with itself", async () => {
    const piece = fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...PIECES, "<p>USS Aa (CVN-1)</p>") },
      { weight: 1, arbitrary: fc.string() },
    );
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 60, size: "max" }), async (pieces) => {
      const { vessels, regions, strikeGroups } = await read(`<h2>In Guam</h2>${pieces.join("")}`);
      expect(new Set(vessels.map(({ hullNumber }) => hullNumber)).size).toBe(vessels.length);
      expect(regions.reduce((sum, { vesselCount }) => sum + vesselCount, 0)).toBe(
        vessels.filter(({ region }) => region).length,
      );
      const grouped = vessels.filter(({ strikeGroup }) => strikeGroup).map(({ hullNumber }) => hullNumber);
      expect(strikeGroups.flatMap(({ hullNumbers }) => hullNumbers).sort()).toEqual(grouped.sort());
    });
    await fc.assert(property, { seed: 13, numRuns: 300 });
  });

  // Work that grew with the square of these would take minutes, and the test would be stopped.
  test.each([
    "USS Aa ",
    "The Aa ",
    "Aa ",
    " ",
    "<b>",
    "<",
    "A. ",
    ", homeported at x",
    " and x",
    "USS A (DDG-1), ",
    "relieved ",
  ])("a long run of %j costs the ship before it nothing", async (piece) => {
    const { vessels } = await read(`<h2>In Guam</h2><p>USS First (CVN-9)${piece.repeat(300_000 / piece.length)}!`);
    expect(vessels[0].hullNumber).toBe("CVN-9");
  });
});
