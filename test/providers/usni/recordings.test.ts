import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const GET = "military/get-fleet-report";
const CSG = "John Q. Sample Carrier Strike Group";
const ARG = "Specimen Amphibious Ready Group";
const ATLANTIC = "Western Atlantic and the Caribbean Sea";

function expectTheArticle({ report, error }) {
  expect(error).toBe("");
  expect(report).toMatchObject({
    article_url: "https://news.usni.org/2026/01/05/usni-news-fleet-and-marine-tracker-jan-5-2026",
    article_date: "2026-01-05",
    battle_force_summary: { total_ships: 290, deployed: 100, underway: 65 },
    regions: [
      { name: "Japan", vessel_count: 1 },
      { name: "Philippine Sea", vessel_count: 3 },
      { name: ATLANTIC, vessel_count: 4 },
    ],
    strike_groups: [
      {
        name: CSG,
        hull_numbers: ["CVN-92", "DDG-991", "DDG-992"],
        air_wing: "Carrier Air Wing 22",
        destroyer_squadron: "Destroyer Squadron 91",
      },
      { name: ARG, region: ATLANTIC, hull_numbers: ["LHD-93", "LPD-94"] },
    ],
    parsing_warnings: [],
  });
  expect(report.vessels.map(Object.values)).toEqual([
    ["USS Example", "CVN-91", "carrier", "Japan", "in_port", "", ""],
    ["USS John Q. Sample", "CVN-92", "carrier", "Philippine Sea", "", "Naval Air Station North Island, Calif.", CSG],
    ["USS O’Test", "DDG-991", "destroyer", "Philippine Sea", "", "Naval Station San Diego, Calif.", CSG],
    [
      "USS Frank E. Placeholder Jr.",
      "DDG-992",
      "destroyer",
      "Philippine Sea",
      "",
      "Naval Station Pearl Harbor, Hawaii",
      CSG,
    ],
    ["USS Specimen", "LHD-93", "amphibious", ATLANTIC, "", "", ARG],
    ["USS Fort Mock", "LPD-94", "amphibious", ATLANTIC, "", "", ARG],
    ["USNS Dummy", "T-AO-995", "auxiliary", ATLANTIC, "", "", ""],
    ["USCGC Stand-in", "WMSL-996", "cutter", ATLANTIC, "", "", ""],
  ]);
}

describeRecordings("usni", () => {
  test("reads the newest post", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("wp-json", recording("usni", "posts-sample.json"));
    expectTheArticle(await ok(GET));
    expect(upstream.requests.map(({ url }) => url.href)).toEqual([
      "https://news.usni.org/wp-json/wp/v2/posts?categories=4137&per_page=1",
    ]);
  });

  test("finds it among other news in RSS when the posts are refused", async () => {
    const { ok, upstream } = await startApi();
    upstream.failAllWith(403);
    upstream.answer("https://news.usni.org/feed", recording("usni", "feed-sample.xml"));
    expectTheArticle(await ok(GET));
  });
});
