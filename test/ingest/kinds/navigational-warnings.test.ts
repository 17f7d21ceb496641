import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import {
  Event_LocationPrecision,
  Event_Severity,
  Event_Status,
  Event_TimePrecision,
  EventSchema,
} from "../../../gen/worldmon/events/v1/event_pb.js";
import { areaOf, eventBounds } from "../../../src/datasets/area.js";
import { warningEvents } from "../../../src/ingest/kinds/navigational-warnings.js";
import { SERIES_FILES, splitMemorandum } from "../../../src/providers/nga-msi/memorandum.js";
import { sortMessages } from "../../../src/providers/nga-msi/message.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const NOW = Date.UTC(2026, 7, 21, 15, 40);
const message = (text, more = {}) => ({
  reference: { series: "HYDROPAC", number: 1, year: 2026 },
  timeLine: "201200Z AUG 26",
  lines: text.split("\n"),
  ...more,
});
const eventsOf = (...messages) =>
  warningEvents(sortMessages(messages, NOW).notices, NOW).map((event) => create(EventSchema, event));
const kmFrom = async (event, lat, lon) => (await areaOf({ lat, lon, radiusKm: 500 })).distanceKm(event);

test("a lone position is an exact point", () => {
  expect(eventsOf(message("MINE SIGHTED IN 10-00N 060-00E."))).toMatchObject([
    {
      id: "nga-msi-hydropac-1-2026",
      severity: Event_Severity.SEVERE,
      status: Event_Status.ACTIVE,
      startedAt: BigInt(Date.UTC(2026, 7, 20, 12)),
      location: { latitude: 10, longitude: 60 },
      locationPrecision: Event_LocationPrecision.EXACT,
      geometry: "",
    },
  ]);
});

test("the shape is every circle, corridor, area and position", async () => {
  const [event] = eventsOf(
    message(`FIRING: A. WITHIN 60 MILES OF 00-00N 010-00W.
      B. WITHIN 30 MILES OF TRACKLINE JOINING 00-00N 178-00E, 00-00N 178-00W, 03-00N 178-00W.
      C. IN AREA BOUND BY 40-00S 010-00E, 40-00S 040-00E, 45-00S 040-00E, 45-00S 010-00E. D. IN 20-00S 080-00E.`),
  );
  // A degree of latitude is 111.2 km, and 60 miles are 111.1 km.
  const expected = [
    [0.99, -10, 0],
    [2, -10, 111],
    [0.49, 180, 0],
    [-0.49, 180, 0],
    [-1.5, 180, 111],
    [0, 177.51, 0],
    [0, 176.5, 111],
    [2, -177.51, 0],
    [4.5, -178, 111],
    [-40.1, 25, 0],
    [-39, 25, 111],
    [-21, 80, 111],
  ];
  for (const [lat, lon, km] of expected) expect(await kmFrom(event, lat, lon), `${lat} ${lon}`).toBeCloseTo(km, 0);
  expect(event.warning.geometry).toBe("");
});

test("with no position, it takes the sea in its heading", async () => {
  const [event] = eventsOf(message("WESTERN BLACK SEA.\nMINES ADRIFT."));
  expect(await kmFrom(event, 44, 31)).toBe(0);
  expect(eventBounds(eventsOf(message("SOUTH PACIFIC.\nMINES ADRIFT."))[0])).toEqual([]);
});

test("it ends at its expiry, and an undated one starts when it was listed", () => {
  const [expired] = eventsOf(message("1. FIRING IN 10-00N 060-00E.\n2. CANCEL THIS MSG 211000Z AUG 26."));
  expect(expired).toMatchObject({ status: Event_Status.ENDED, endedAt: BigInt(Date.UTC(2026, 7, 21, 10)) });
  const [undated] = eventsOf(message("WRECK IN 10-00N 060-00E.", { timeLine: undefined }));
  expect(undated).toMatchObject({ startedAt: BigInt(NOW), timePrecision: Event_TimePrecision.REPORTED });
});

test("a hazard in two series is one event, but two in one series are two", () => {
  const wreck = (series, number) => message("WRECK IN 10-00N 060-00E.", { reference: { series, number, year: 2026 } });
  expect(eventsOf(wreck("HYDROLANT", 9), wreck("HYDROPAC", 1))).toMatchObject([
    { id: "nga-msi-hydropac-1-2026", relatedIds: ["nga-msi-hydrolant-9-2026"] },
  ]);
  expect(eventsOf(wreck("HYDROPAC", 2), wreck("HYDROPAC", 1))).toHaveLength(2);
});

describeRecordings("nga-msi", () => {
  test("each of the 414 warnings is in one event, whose shape holds its first position", async () => {
    const events = eventsOf(
      ...Object.entries(SERIES_FILES).flatMap(
        ([series, file]) => splitMemorandum(recording("nga-msi", file).text(), series, NOW).messages,
      ),
    );
    const ids = events.flatMap(({ id, relatedIds }) => [id, ...relatedIds]);
    expect([ids.length, new Set(ids).size]).toEqual([414, 414]);
    for (const event of events.filter(({ warning }) => warning.location)) {
      const { latitude, longitude } = event.warning.location;
      expect(await kmFrom(event, latitude, longitude), event.id).toBeLessThan(0.002);
    }
  });
});
