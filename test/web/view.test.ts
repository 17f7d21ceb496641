import { expect, test } from "vitest";
import { readAddress, writeAddress } from "../../web/src/address.js";
import { touches, unwrapped } from "../../web/src/geometry.js";
import { axisFor, dragged } from "../../web/src/time-axis.js";
import { DAY, HOUR, NOW } from "../support/api.js";
import { square } from "../support/events.js";

const NOON = Date.UTC(2026, 9, 14, 12);

test("the address holds every part of the view, and nothing else", () => {
  const address =
    "#at=35.5,-139,4&off=flood,risk&range=2026-10-13T12:00Z/2026-10-14T12:00Z&as_of=2026-10-14T12:00Z" +
    "&selected=event/a%26b&panel=place&subject=country:JP";
  const { state, unread } = readAddress(`${address}&key=secret`);
  expect(state).toEqual({
    camera: { lat: 35.5, lon: -139, zoom: 4 },
    off: ["flood", "risk"],
    range: { start: NOON - DAY, end: NOON },
    asOf: NOON,
    selected: "event/a&b",
    panel: "place",
    subject: "country:JP",
  });
  expect([writeAddress(state), unread]).toEqual([address, []]);
});

test.each(["at=91,0,1", "at=1,2", "range=0h", "range=9999d", "range=2026-02-01/2026-01-01", "as_of=yesterday"])(
  "%s is named, and gives the default view",
  (part) => {
    const { state, unread } = readAddress(`#${part}`);
    expect([writeAddress(state), unread]).toEqual(["", [part.split("=")[0]]]);
  },
);

const line = (...coordinates) => ({ type: "LineString", coordinates });
const holed = {
  type: "Polygon",
  coordinates: [...square(-20, -20, 50).coordinates, ...square(-5, -5, 20).coordinates],
};

test.each([
  ["an area round the box", square(-20, -20, 50), [0, 10], true],
  ["an area with the box in its hole", holed, [0, 10], false],
  ["a line through it", line([-5, 5], [15, 5]), [0, 10], true],
  ["a line past its corner", line([-5, 8], [2, 15]), [0, 10], false],
  ["a line over 180 degrees, far from it", line([170, 5], [-170, 5]), [0, 10], false],
  ["a line over 180 degrees, through it", line([170, 5], [-170, 5]), [-178, -175], true],
  ["an area in a box over 180 degrees", square(2, -179, 1), [170, -170], true],
])("whether the view is touched by %s", (_, shape, [sw_lon, ne_lon], expected) => {
  expect(touches({ sw_lat: 0, ne_lat: 10, sw_lon, ne_lon }, unwrapped(shape))).toBe(expected);
});

test("a drag falls on whole steps, keeps a step between the ends, and stops at now", () => {
  const span = { start: NOON - DAY, end: NOON };
  const axis = axisFor(span, NOW);
  const drag = (grip, from, to) => {
    const { start, end } = dragged(span, grip, NOON + from * HOUR, NOON + to * HOUR, axis, NOW);
    return [(start - NOON) / HOUR, end === NOW ? "now" : (end - NOON) / HOUR];
  };
  expect(axis).toEqual({ start: NOON - 4 * DAY, end: NOON + HOUR, step: "HOUR", stepMs: HOUR });
  expect(drag("axis", -30.5, -50.5)).toEqual([-51, -30]);
  expect(drag("whole", -5, -15.2)).toEqual([-34, -10]);
  expect(drag("start", -24, 9)).toEqual([-1, 0]);
  expect(drag("end", 0, 9)).toEqual([-24, "now"]);
});

test("the axis of the longest range is within what the API counts, and its weeks begin on Monday", () => {
  const { start, end, stepMs } = axisFor({ start: NOW - 3650 * DAY, end: NOW }, NOW);
  expect(end - start + stepMs).toBeLessThanOrEqual(3660 * DAY);
  expect([stepMs, new Date(start).getUTCDay()]).toEqual([7 * DAY, 1]);
});
