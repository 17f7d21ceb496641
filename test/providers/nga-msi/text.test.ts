import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { kindOf } from "../../../src/datasets/cables/signals.js";
import { noticesNear } from "../../../src/models/navigational-warnings.js";
import { splitMemorandum } from "../../../src/providers/nga-msi/memorandum.js";
import { sortMessages } from "../../../src/providers/nga-msi/message.js";
import { hasUnreadPosition, readShapes } from "../../../src/providers/nga-msi/positions.js";
import { MINUTE, NOW } from "../../support/api.js";
import { memorandum } from "../../support/memoranda.js";

const SEEDED = { seed: 5, numRuns: 200 };
const pad = (value, length = 2) => String(value).padStart(length, "0");

function parse(...texts) {
  const { messages, asOfMs } = splitMemorandum(memorandum("HYDROPAC", ...texts), "HYDROPAC", NOW);
  const { notices, leftOut } = sortMessages(messages, asOfMs);
  // The first message is the memorandum's bulletin.
  return { count: messages.length - 1, notices, leftOut: leftOut.slice(1) };
}

function timeText(ms) {
  const date = new Date(ms);
  const month = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC".substr(date.getUTCMonth() * 3, 3);
  return `${pad(date.getUTCDate())}${pad(date.getUTCHours())}${pad(date.getUTCMinutes())}Z ${month} ${date.getUTCFullYear() % 100}`;
}

const angle = (limit, letters) =>
  fc
    .tuple(fc.nat(limit - 1), fc.nat(59), fc.nat(59), fc.nat(3), fc.nat(1), fc.nat(3))
    .map(([degrees, minutes, part, spelling, side, width]) => {
      const [fraction, extra] = [
        [`.${pad(part)}`, part / 100],
        [`.${part % 10}`, (part % 10) / 10],
        ["", 0],
        [`-${pad(part)}`, part / 60],
      ][spelling];
      return {
        text: `${pad(degrees, width)}-${pad(minutes)}${fraction}${letters[side]}`,
        degrees: (side ? -1 : 1) * (degrees + (minutes + extra) / 60),
      };
    });
const gap = fc.constantFrom(" ", "  ", "\n   ", " \r\n   ");
const time = fc.integer({ min: 0, max: 2_000_000 }).map((minutes) => Date.UTC(2023, 0, 1) + minutes * MINUTE);
const message = fc.record({
  issuedAt: fc.option(time),
  expiresAt: fc.option(time),
  ending: fc.constantFrom("", ".", "(16,41).", "(GEN). "),
  places: fc.subarray(["RED SEA", "U.A.E.", "ST. KITTS AND NEVIS"]),
  positions: fc.array(fc.tuple(angle(90, "NS"), gap, angle(180, "EW")), { maxLength: 5 }),
  gap,
  after: fc.constantFrom("", "\n", "\r\n\r\n"),
});

function write({ issuedAt, expiresAt, ending, places, positions, gap, after }, number) {
  return [
    issuedAt ? timeText(issuedAt) : "MSGID/GENADMIN/NGA//\nRMKS/",
    `HYDROPAC ${number}/26${ending}`,
    ...places.map((place) => place.replace(/\.?$/, ".")),
    "DNC 10.",
    `1. HAZARD 2-3 NOV IN ${positions.map(([north, space, east]) => north.text + space + east.text).join(`,${gap}`)}.`,
    `2. CANCEL HYDROPAC 8000/25.${expiresAt ? `\n3. ${`CANCEL THIS MSG ${timeText(expiresAt)}`.replaceAll(" ", gap)}.` : ""}${after}`,
  ].join("\n");
}

test("whatever is written in NGA's forms is read back", () => {
  fc.assert(
    fc.property(fc.array(message, { maxLength: 5 }), (messages) => {
      const { notices } = parse(...messages.map(write));
      expect(
        notices.map(({ warning, shapes }) => [
          warning.id,
          warning.issuedAt,
          warning.expiresAt,
          warning.area,
          shapes.flatMap(({ points }) => points),
        ]),
      ).toEqual(
        messages.map(({ issuedAt, expiresAt, places, positions }, number) => [
          `hydropac-${number}-2026`,
          issuedAt ? BigInt(issuedAt) : undefined,
          BigInt(expiresAt ?? 0),
          places.length > 0 ? `HYDROPAC: ${places.join(", ")}` : "HYDROPAC",
          positions.map(([north, , east]) => ({
            latitude: expect.closeTo(north.degrees, 4),
            longitude: expect.closeTo(east.degrees, 4),
          })),
        ]),
      );
    }),
    SEEDED,
  );
});

const PIECES = [
  " ",
  "\n",
  "\t",
  "1",
  "1-",
  "11-11.1",
  "N",
  "11-11N ",
  "11-11N 011-11E",
  "99-99N 999-99W",
  ",",
  ".",
  ". 1. ",
  "(",
  "A",
  "SEA.\n",
  "1/26,",
  "CANCEL ",
  "CANCEL HYDROPAC ",
  "CANCEL THIS MSG ",
  "311200Z FEB 26",
  "\nHYDROPAC 1/26\n",
  " AND ",
  "BOUND BY ",
  "TOWING ",
  "CABLE ",
  "DAMAGED ",
  "é",
];

test("any text is accounted for, message by message, and gives no impossible position", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 80, size: "max" }), (pieces) => {
      const { count, notices, leftOut } = parse(`HYDROPAC 2/26\n${pieces.join("")}`);
      expect(notices.length + leftOut.length).toBe(count);
      const points = notices.flatMap(({ shapes }) => shapes.flatMap(({ points }) => points));
      expect(
        points.filter(({ latitude, longitude }) => !(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)),
      ).toEqual([]);
    }),
    SEEDED,
  );
});

// No measure of speed: at this size a linear pass takes milliseconds and a quadratic one minutes.
test("no repeated piece makes the parser super-linear", () => {
  for (const piece of PIECES) {
    for (const opening of ["", "CANCEL HYDROPAC ", "HYDROPAC 3/26("]) {
      const text = `HYDROPAC 2/26\n${opening}${piece.repeat((opening ? 60_000 : 500_000) / piece.length)}!`;
      // Only a script's time limit can stop a regular expression.
      const kinds = runInNewContext("work()", { work: () => parse(text).notices.map(kindOf) }, { timeout: 15_000 });
      expect(kinds).not.toContain("route-work");
    }
  }
});

test.each([
  ["141200Z OCT 26\nHYDROPAC 1/26.\nCANCEL HYDROPAC 93/25 AND THIS MSG.", "cancellation"],
  ["141200Z OCT 26\nHYDROPAC 1/26.\nRED SEA.\n1. CANCEL HYDROPAC 93/25.\n2. CANCEL THIS MSG.", "cancellation"],
  [
    "141200Z OCT 26\nHYDROPAC 1/26.\nLIGHT UNLIT.\nHYDROPAC 2/26\n1. BUOY ADRIFT.\n2. CANCEL HYDROPAC 7/25(62),\n   1/2026.",
    "cancelled",
  ],
  ["301200Z FEB 26\nHYDROPAC 1/26.\nLIGHT UNLIT.", "unreadable"],
  ["141200Z OCT 26\nHYDROPAC 1/26.", "unreadable"],
])("%j is left out as %s", (text, why) => expect(parse(text).leftOut).toEqual([{ reference: "HYDROPAC 1/26", why }]));

test("a warning that cites its own number, or cancels another later, leaves both standing", () => {
  const { notices } = parse(
    "HYDROPAC 1/26\n1. LIGHT UNLIT.\n2. CANCEL HYDROPAC 1/26 ON RELIGHTING.",
    "HYDROPAC 2/26\n1. BUOY ADRIFT.\n2. CANCEL HYDROPAC 1/26 201200Z OCT 26.",
  );
  expect(notices).toHaveLength(2);
});

test("a time with no year takes the reference's, and an expiry the next that fits", () => {
  const [{ warning }] = parse("301200Z DEC\nHYDROPAC 1/25\n1. LIGHT UNLIT.\n2. CANCEL THIS MSG 020600Z JAN.").notices;
  expect([warning.issuedAt, warning.expiresAt].map(Number)).toEqual([
    Date.UTC(2025, 11, 30, 12),
    Date.UTC(2026, 0, 2, 6),
  ]);
});

test("tells areas, tracklines and lone points apart", () => {
  const [a, b, c] = ["10-00N 010-00E", "11-00N 011-00E", "12-00N 010-00E"];
  const figures = (text) =>
    readShapes(text).map(({ points, closed }) => `${closed ? "area" : "open"} ${points.length}`);
  expect(figures(`IN AREAS BOUND BY: A. ${a}, ${b}, ${c}. B. ${a}, ${b} AND ${c}. 2. WRECKS IN ${a}, ${b}.`)).toEqual([
    "area 3",
    "area 3",
    "open 1",
    "open 1",
  ]);
  expect(figures(`ALONG TRACKLINE JOINING ${a} ${b} 95-00N 010-00E ${c}.`)).toEqual(["open 3"]);
});

test("an area across 180 degrees is near what it holds, and not the far side of the world", () => {
  const body = "DEBRIS IN AREA BOUND BY 10-00N 170-00E, 10-00N 170-00W, 10-00S 170-00W, 10-00S 170-00E.";
  const { notices } = parse(`HYDROPAC 1/26\n${body}`, `NAVAREA XII 1/26\n${body}`);
  const near = (latitude, longitude) => noticesNear(notices, { latitude, longitude }, 120).length;
  // One hazard, though it is in two series.
  expect([near(0, 180), near(0, -175), near(0, 169), near(0, 168), near(0, 0), near(20, 180)]).toEqual([
    1, 1, 1, 0, 0, 0,
  ]);
});

test.each([
  ["41-30.0N 016 15.0W", 41.5, -16.25],
  ["41 30.0N 016-15.0W", 41.5, -16.25],
  ["RIG 50 10-15.0N 061-45.0W", 10.25, -61.75],
  ["RIG 50 - 10-15.0N 061-45.0W", 10.25, -61.75],
  ["42-30N 016-5W", 42.5, -16.08333],
  ["41- 30,0N 016 -15,0W", 41.5, -16.25],
  ["41.30.0N/016--15.W", 41.5, -16.25],
  ["41-3O.0N O16-15.0W", 41.5, -16.25],
])("the slip in %s is mended", (position, latitude, longitude) => {
  const text = `MOVED TO ${position}.`;
  expect([readShapes(text)[0].points, hasUnreadPosition(text)]).toEqual([[{ latitude, longitude }], false]);
});

test.each(["41 30 15N 016-15-20W", "41.30N 016.15W", "41-30.0N 016-15.0", "41-30.0 016-15.0W", "41-75N 016-15W"])(
  "%s is in doubt, and is not guessed",
  (text) => expect([readShapes(text), hasUnreadPosition(text)]).toEqual([[], true]),
);

test.each([
  "38-00N 37-00N AND 012-00W 011-00W",
  "38-00N AND 37-00N, 012-00W AND 011-00W",
  "38-00.0N TO 37-00.0N AND 012-00.0W TO 011-00.0W",
  "012-00W 011-00W AND 38-00N 37-00N",
])("the area between %s has four corners", (limits) => {
  const corners = [
    [38, -12],
    [38, -11],
    [37, -11],
    [37, -12],
  ];
  expect(readShapes(`IN AREA BETWEEN ${limits}.`)).toEqual([
    { closed: true, points: corners.map(([latitude, longitude]) => ({ latitude, longitude })) },
  ]);
});

test.each([
  "MSG 08 NOV 26",
  "MSG 8 NOVEMBER 2026",
  "MSG 08NOV26",
  "MESSAGE ON 08 NOV",
  "MSG 082400Z NOV 26",
  "MSG 090000 UTC NOV 26",
])("CANCEL THIS %s is the end of 8 November", (expiry) => {
  const [{ warning }] = parse(`141200Z OCT 26\nHYDROPAC 1/26\n1. LIGHT UNLIT.\n2. CANCEL THIS ${expiry}.`).notices;
  expect(Number(warning.expiresAt)).toBe(Date.UTC(2026, 10, 9));
});

const afterNeighbour = (line) =>
  parse("141200Z OCT 26\nHYDROPAC 503/26.\nBARGE ADRIFT.\n", `131200Z OCT 26\n${line}\nLIGHT UNLIT.`);
const textsOf = (notices) => notices.map(({ warning }) => [warning.id, warning.text]);

test.each([
  "HYDROPAC 502/261.",
  "HYDROPAC 502/26).",
  "HYDROPAC 502/26(61,62.",
  "HYDROPAC 502/2",
  "HYDROPAC 502/62.",
  "HYDROPAC 502.",
  "HYDROPAC 502-26",
  " HYDRO PAC502 / 26(GEN)..",
])("the reference %j is mended", (line) => {
  expect(textsOf(afterNeighbour(line).notices)).toEqual([
    ["hydropac-503-2026", "BARGE ADRIFT."],
    ["hydropac-502-2026", "LIGHT UNLIT."],
  ]);
});

test.each(["HYDROPAC 5O2/26.", "HYDROPAC 5 02/26.", "HYDROPAC 50226.", "HYDORPAC 502/26.", "RED SEA."])(
  "a message that begins %j is counted as unreadable, and not joined to its neighbour",
  (line) => {
    const { notices, leftOut } = afterNeighbour(line);
    expect([textsOf(notices), leftOut]).toMatchObject([
      [["hydropac-503-2026", "BARGE ADRIFT."]],
      [{ why: "unreadable" }],
    ]);
  },
);

test("a heading without the series does not let another series' file pass", () => {
  const text = " IN FORCE AS OF 141200Z OCT.\nHYDROLANT 1/26.\nLIGHT UNLIT.";
  expect(() => splitMemorandum(text, "HYDROPAC", NOW)).toThrow("something other than the memorandum");
});
