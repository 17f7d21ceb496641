import { create } from "@bufbuild/protobuf";
import { describe, expect, test } from "vitest";
import { AirportAlertSchema } from "../../gen/worldmon/aviation/v1/aviation_pb.js";
import { ArmedConflictEventSchema } from "../../gen/worldmon/conflict/v1/conflict_pb.js";
import {
  Event_Confidence as Confidence,
  EventSchema,
  Event_Severity as Severity,
  Event_Status as Status,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { InternetOutageSchema } from "../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { MilitaryAircraftType as Type } from "../../gen/worldmon/military/v1/aircraft_pb.js";
import {
  Earthquake_AlertLevel as AlertLevel,
  EarthquakeSchema,
} from "../../gen/worldmon/seismology/v1/seismology_pb.js";
import { airportCondition } from "../../src/ingest/kinds/airport-disruptions.js";
import { armedConflict, armedConflictEvent } from "../../src/ingest/kinds/armed-conflict.js";
import { cableCondition } from "../../src/ingest/kinds/cable-faults.js";
import { earthquakeEvent, earthquakes } from "../../src/ingest/kinds/earthquakes.js";
import { detectedEvents, outageEvent } from "../../src/ingest/kinds/internet-outages.js";
import { militaryConditions } from "../../src/ingest/kinds/military-activity.js";
import { vesselCondition } from "../../src/ingest/kinds/vessel-disruptions.js";
import { json, text } from "../../src/sandbox/sample.js";
import { DAY, HOUR, NOW, startApi } from "../support/api.js";
import { catalogueOf, QUAKES, quake, TODAY } from "../support/quakes.js";

const LIST = "events/list-events";
const at = (latitude, longitude) => ({ latitude, longitude });
const gradeOf = ({ severity }) => (severity ? Severity[severity] : "unset");

describe("earthquakes", () => {
  const eventOf = (fields) =>
    create(EventSchema, earthquakeEvent("usgs", create(EarthquakeSchema, { location: at(0, 20), ...fields })));

  test.each([
    [{}, "unset"],
    [{ magnitude: 4.9 }, "MINOR"],
    [{ magnitude: 5 }, "MODERATE"],
    [{ magnitude: 6.5 }, "SEVERE"],
    [{ magnitude: 7.5 }, "EXTREME"],
    [{ magnitude: 7.5, alertLevel: AlertLevel.GREEN, mmi: 5.9 }, "MINOR"],
    [{ magnitude: 5, alertLevel: AlertLevel.GREEN, mmi: 6 }, "MODERATE"],
    [{ magnitude: 7, alertLevel: AlertLevel.YELLOW }, "MODERATE"],
    [{ magnitude: 5, alertLevel: AlertLevel.ORANGE }, "SEVERE"],
    [{ magnitude: 6, alertLevel: AlertLevel.RED }, "EXTREME"],
  ])("%o is %s", (fields, grade) => expect(gradeOf(eventOf(fields))).toBe(grade));

  // A degree on the equator is 111.2 km.
  test.each([
    [{ occurredAt: 16_000n, location: at(0, 20.89), magnitude: 6 }, true],
    [{ occurredAt: 16_001n }, false],
    [{ location: at(0, 20.9) }, false],
    [{ magnitude: 3.9 }, false],
  ])("%o is the same as a magnitude 5 at time 0: %s", (fields, isSame) =>
    expect(earthquakes.merge.isSame(eventOf({ magnitude: 5 }), eventOf(fields))).toBe(isSame),
  );

  test("USGS's estimates are passed on, and its placeholders are not", async () => {
    const { ok, upstream } = await startApi();
    const features = [quake("a", NOW - HOUR), quake("b", NOW - 2 * HOUR)];
    Object.assign(features[0].properties, { alert: "orange", mmi: 7.4, tsunami: 1, magType: "Mww" });
    Object.assign(features[1].properties, { alert: "pending", mmi: 0, tsunami: 0, magType: null });
    upstream.answer("usgs.gov", catalogueOf(features));
    const fields = (await ok(QUAKES, TODAY)).earthquakes.map((one) => [
      one.alert_level,
      one.mmi,
      one.tsunami_flag,
      one.magnitude_type,
    ]);
    expect(fields).toEqual([
      ["ORANGE", 7.4, true, "mww"],
      [undefined, undefined, false, undefined],
    ]);
  });

  test("one that USGS gives a new id, and that EMSC reports too, stays one event", async () => {
    const { ok, upstream, clock } = await startApi();
    upstream.answer("gdacs.org", { status: 204, body: "" });
    const features = [quake("ak1", NOW - HOUR, { mag: 5.2, place: "Near Sarh" })];
    const properties = { time: new Date(NOW - HOUR + 2000).toISOString(), lat: 10.1, lon: 20, mag: 5 };
    upstream.answer("usgs.gov", catalogueOf(features));
    upstream.answer("seismicportal", json({ features: [{ id: "e1", properties }] }));
    await ok(LIST, { kinds: "EARTHQUAKE" });
    features[0].id = "us1";
    features[0].properties.ids = ",ak1,us1,";
    clock.advance({ minutes: 10 });
    expect((await ok(LIST, { kinds: "EARTHQUAKE" })).events).toMatchObject([
      { id: "usgs-ak1", related_ids: ["emsc-e1", "usgs-us1"], title: "M 5.2 earthquake, Near Sarh", countries: ["TD"] },
    ]);
  });
});

describe("armed conflict", () => {
  const record = {
    eventType: "Battles",
    locationName: "Nyala",
    countryName: "Sudan",
    location: at(12, 25),
    precision: 1,
  };
  const eventOf = (fields) =>
    create(EventSchema, armedConflictEvent("a", create(ArmedConflictEventSchema, { ...record, ...fields })));

  test.each([
    [undefined, "unset"],
    [0, "MINOR"],
    [1, "MODERATE"],
    [10, "SEVERE"],
    [100, "EXTREME"],
  ])("%s deaths are %s", (fatalities, grade) => expect(gradeOf(eventOf({ fatalities }))).toBe(grade));

  test("the title names the country once", () => {
    expect(eventOf({ fatalities: 3 }).title).toBe("Battles in Nyala, Sudan: 3 reported killed");
    expect(eventOf({ locationName: "Nyala, South Darfur, Sudan" }).title).toBe("Battles in Nyala, South Darfur, Sudan");
  });

  test.each([
    [{ occurredAt: BigInt(47 * HOUR), location: at(12.08, 25) }, true],
    [{ occurredAt: BigInt(48 * HOUR) }, false],
    [{ occurredAt: -1n }, false],
    [{ location: at(12.1, 25) }, false],
    [{ precision: 2 }, false],
  ])("a report %o is of ACLED's event on day 0: %s", (fields, isSame) =>
    expect(armedConflict.merge.isSame(eventOf(fields), eventOf({ dateOnly: true }))).toBe(isSame),
  );
});

describe("internet outages", () => {
  const outage = (fields) =>
    create(InternetOutageSchema, { id: "ioda-SD-1", country: "SD", severity: 1, detectedAt: 1000n, ...fields });

  test("are graded by the provider's grade, and are nationwide unless Radar says less", () => {
    expect([1, 2, 3].map((severity) => gradeOf(outageEvent(outage({ severity }))))).toEqual([
      "MINOR",
      "MODERATE",
      "SEVERE",
    ]);
    const confirmed = ["NATIONWIDE", "REGIONAL"].map((outageType) => outage({ id: "cloudflare-radar-1", outageType }));
    expect([outage(), ...confirmed].map(outageEvent)).toMatchObject([
      { nationwide: true, confidence: Confidence.MEDIUM },
      { nationwide: true, confidence: Confidence.HIGH },
      { nationwide: false },
    ]);
  });

  test("an open one is not revised as its text drifts, and keeps its id as its start moves", () => {
    const before = create(EventSchema, outageEvent(outage()));
    expect(detectedEvents([outage({ link: "later", description: "by 12 %" })], [before])).toEqual([before]);
    expect(detectedEvents([outage({ id: "ioda-SD-2", detectedAt: 2000n, endedAt: 9000n })], [before])).toMatchObject([
      { id: "ioda-SD-1", startedAt: 1000n, endedAt: 9000n, status: Status.ENDED },
    ]);
  });
});

describe("conditions", () => {
  test("take their providers' grades", () => {
    const airports = [undefined, 1, 2, 3, 4].map((severity) =>
      airportCondition(create(AirportAlertSchema, { severity })),
    );
    expect(airports.map(gradeOf)).toEqual(["unset", "MINOR", "MODERATE", "MODERATE", "SEVERE"]);
    const vessels = [1, 2, 3].map((severity) => vesselCondition("aisstream", { severity }, NOW));
    expect(vessels.map(gradeOf)).toEqual(["MINOR", "MODERATE", "SEVERE"]);
    const cables = [
      [3, 0.9],
      [2, 0.9],
      [2, 0.45],
    ].map(([status, confidence]) => cableCondition("a", { status, confidence }));
    expect(cables.map((cable) => `${gradeOf(cable)} ${Confidence[cable.confidence]}`)).toEqual([
      "MODERATE HIGH",
      "MINOR MEDIUM",
      "MINOR LOW",
    ]);
  });

  test.each([
    [9, []],
    [10, ["MINOR"]],
    [20, ["MODERATE"]],
  ])("%d tankers over the Middle East, where 10 is elevated, give %o", (length, grades) => {
    const flights = Array.from({ length }, () => ({ location: at(24, 45), aircraftType: Type.TANKER }));
    const conditions = militaryConditions({ flights, hasTypes: true, takenAtMs: NOW }, NOW);
    expect(conditions.map(gradeOf)).toEqual(grades);
    for (const { countries } of conditions) expect(countries).toEqual(["SA"]);
  });

  test("each run of an airport's delay is one event, revised only when its grade changes", async () => {
    const { ok, upstream, clock } = await startApi();
    const after = async (step, minutes) => {
      clock.advance(step);
      const [weekday, day, month, year, time] = new Date(clock.now()).toUTCString().replace(",", "").split(" ");
      const delay = minutes ? `<Ground_Delay><ARPT>DEN</ARPT><Avg>${minutes} minutes</Avg></Ground_Delay>` : "";
      const body = `<Update_Time>${weekday} ${month} ${day} ${time} ${year} GMT</Update_Time><Delay_type><Ground_Delay_List>${delay}</Ground_Delay_List></Delay_type>`;
      upstream.answer(
        "faa.gov",
        text(`<AIRPORT_STATUS_INFORMATION>${body}</AIRPORT_STATUS_INFORMATION>`, "application/xml"),
      );
      const { events } = await ok(LIST, { kinds: "AIRPORT_DISRUPTION", countries: "US", start: NOW - DAY });
      return events.map(
        ({ id, revision, status }) => `${id.replace("faa-DEN-ground-delay-202610", "")} ${revision} ${status}`,
      );
    };
    expect(await after({}, 35)).toEqual(["14122000 1 ACTIVE"]);
    expect(await after({ minutes: 5 }, 50)).toEqual(["14122000 1 ACTIVE"]);
    expect(await after({ minutes: 5 }, 130)).toEqual(["14122000 2 ACTIVE"]);
    expect(await after({ minutes: 5 }, 0)).toEqual(["14122000 3 ENDED"]);
    expect(await after({ minutes: 5 }, 35)).toEqual(["14124000 1 ACTIVE", "14122000 3 ENDED"]);
    // After a day unwatched, nothing shows that it is the same delay.
    expect(await after({ days: 1 }, 35)).toEqual(["15124000 1 ACTIVE", "14124000 2 ENDED", "14122000 3 ENDED"]);
  });
});
