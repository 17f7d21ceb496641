import { expect, test } from "vitest";
import {
  NavigationalWarning_Category,
  NavigationalWarning_Severity,
} from "../../gen/worldmon/maritime/v1/maritime_pb.js";
import { classifyWarning } from "../../src/models/warning-categories.js";
import { SERIES_FILES } from "../../src/providers/nga-msi/memorandum.js";
import { readExtents } from "../../src/providers/nga-msi/positions.js";
import { startApi } from "../support/api.js";
import { serveWarnings } from "../support/memoranda.js";
import { describeRecordings, recording } from "../support/recordings.js";

const LIST = "maritime/list-navigational-warnings";
const P = "10-00N 060-00E";

test.each([
  [`MINE SIGHTED IN ${P}.`, "MINES SEVERE"],
  [`MINING OPERATIONS IN ${P}.`, "WORKS MINOR"],
  [`MINE HUNTING EXERCISES IN ${P}.`, "MILITARY MODERATE"],
  [`MINE HEAD LIGHT ${P} UNLIT.`, "AID_TO_NAVIGATION MINOR"],
  [`SURVEY OPERATIONS BY M/V JOLLY PIRATE IN ${P}.`, "WORKS MINOR"],
  [`M/V ATTACKED IN ${P}.`, "SECURITY SEVERE"],
  [`M/V ALPHA STRUCK BY MISSILE IN ${P}.`, "SECURITY SEVERE"],
  [`M/V STRUCK MINE IN ${P}.`, "MINES SEVERE"],
  [`TSUNAMI WARNING FOR ${P}.`, "NATURAL_HAZARD SEVERE"],
  [`TSUNAMI WARNING BUOY ${P} MISSING.`, "AID_TO_NAVIGATION MINOR"],
  [`PORT(S) ARE CLOSED: NONE. PORT(S) ARE OPEN WITH RESTRICTIONS: A. ${P}.`, "RESTRICTION MODERATE"],
  [`HAZARDOUS OPERATIONS, SPACE DEBRIS IN ${P}.`, "SPACE MODERATE"],
  [`M/V ALPHA ADRIFT IN ${P}.`, "ADRIFT MODERATE"],
  [`BUOY ADRIFT IN ${P}.`, "ADRIFT MINOR"],
  [`REGATTA IN ${P}.`, "OTHER SEVERITY_UNSPECIFIED"],
])("%s is %s", (text, expected) => {
  const { category, severity } = classifyWarning(text);
  expect(`${NavigationalWarning_Category[category]} ${NavigationalWarning_Severity[severity]}`).toBe(expected);
});

test.each([
  [`IN AREA WITHIN FIVE MILES OF ${P}.`, [9.26]],
  [`WITHIN: A. 20 MILES OF ${P}. B. 600 METERS OF ${P}.`, [37.04, 0.6]],
  [`WITHIN 1.5 MILES OF: A. ${P}. B. ${P}.`, [2.778, 2.778]],
  [`A. WITHIN TWO MILES OF TRACKLINE JOINING ${P}, 11-00N 060-00E. B. IN ${P}.`, [3.704, 0]],
  [`LIGHT, FL W 20 METERS 12 MILES, ESTABLISHED IN ${P}. ONE MILE BERTH REQUESTED.`, [0]],
])("the radii of %s", (text, radii) => {
  expect(readExtents(text).map(({ radiusKm }) => radiusKm)).toEqual(radii.map((km) => expect.closeTo(km, 6)));
});

test("filters by severity, category and radius, and pages worst first", async () => {
  const api = await startApi();
  serveWarnings(api.upstream, [
    `131200Z OCT 26\nHYDROPAC 4/26.\nFISH FARM IN ${P}.`,
    `121200Z OCT 26\nHYDROPAC 3/26.\nREGATTA IN ${P}.`,
    `111200Z OCT 26\nHYDROPAC 2/26.\nGUNNERY WITHIN 30 MILES OF ${P}.`,
    `101200Z OCT 26\nHYDROPAC 1/26.\nMINE SIGHTED IN ${P}.`,
  ]);
  const numbers = async (fields) =>
    (await api.walk(LIST, fields, "warnings")).map(({ id }) => Number(id.split("-")[1]));
  expect(await numbers({ page_size: 1 })).toEqual([4, 3, 2, 1]);
  expect(await numbers({ page_size: 1, worst_first: true })).toEqual([1, 2, 4, 3]);
  expect(await numbers({ min_severity: "MINOR" })).toEqual([4, 3, 2, 1]);
  expect(await numbers({ min_severity: "MODERATE" })).toEqual([2, 1]);
  expect(await numbers({ category: "MINES" })).toEqual([1]);
  // 30 nautical miles are half a degree of latitude.
  expect(await numbers({ sw_lat: 10.49, ne_lat: 11, sw_lon: 59, ne_lon: 61 })).toEqual([2]);
  expect(await numbers({ sw_lat: 10.51, ne_lat: 11, sw_lon: 59, ne_lon: 61 })).toEqual([]);
  expect(JSON.parse((await api.ok(LIST)).warnings[0].geometry)).toEqual({ type: "Point", coordinates: [60, 10] });
});

describeRecordings("nga-msi", () => {
  test("at Hormuz the mine outranks the fish farms", async () => {
    const api = await startApi({ now: Date.UTC(2026, 7, 21, 15, 40) });
    for (const file of Object.values(SERIES_FILES)) api.upstream.answer(file, recording("nga-msi", file));
    const { warnings } = await api.ok(LIST, { sw_lat: 24, ne_lat: 28, sw_lon: 54, ne_lon: 58, worst_first: true });
    expect(warnings[0]).toMatchObject({ title: expect.stringContaining("MINE REPORTED"), severity: "SEVERE" });
    expect(warnings.find(({ title }) => title.includes("FISH FARMS"))).toMatchObject({ severity: "MINOR" });
  });
});
