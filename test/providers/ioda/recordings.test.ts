import { expect, test } from "vitest";
import { iodaOutages } from "../../../src/providers/ioda/index.js";
import { json } from "../../../src/sandbox/sample.js";
import { DAY, sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "infrastructure/list-internet-outages";
const UNTIL = 1790234090_000;
const range = { start: UNTIL - DAY, end: UNTIL + DAY };

describeRecordings("ioda", () => {
  test("asks in seconds up to now, and does not call 57 hours of one weak signal an outage", async () => {
    const { ok, upstream } = await startApi({ now: UNTIL + 999 });
    upstream.answer("ioda", recording("ioda", "events-codf.json"));

    const reply = await ok(LIST, range);

    expect(reply.outages).toEqual([]);
    expect(sourceOf(reply, "ioda")).toMatchObject({
      state: "FRESH",
      data_at: 1790028000_000,
      note: expect.stringContaining("left out"),
    });
    const [{ url }] = upstream.requests;
    expect(url.origin + url.pathname).toBe("https://api.ioda.inetintel.cc.gatech.edu/v2/outages/events");
    expect(Object.fromEntries(url.searchParams)).toEqual({
      from: String(1790234090 - 30 * 86400),
      until: "1790234090",
      entityType: "country",
      format: "codf",
      orderBy: "time/desc",
      limit: "2000",
      page: "0",
    });
  });

  test("the same row from probing is an ongoing outage of 33 %", async () => {
    const { ok, upstream } = await startApi({ now: UNTIL });
    const reply = recording("ioda", "events-codf.json").json();
    reply.data[2].datasource = "ping-slash24";
    upstream.answer("ioda", json(reply));
    expect((await ok(LIST, range)).outages).toMatchObject([
      {
        country: "LT",
        detected_at: 1790028000_000,
        ended_at: 0,
        severity: "PARTIAL",
        description: expect.stringContaining("33 %"),
      },
    ]);
  });

  test("no events is an empty list, and an error is a failure whatever its status", async () => {
    const { load, upstream } = await startApi({ now: UNTIL });
    upstream.answer("ioda", recording("ioda", "events-empty.json"));
    expect((await load(iodaOutages)).value).toEqual([]);
    upstream.answer("ioda", { ...recording("ioda", "error-400.json"), status: 200 });
    await expect(load(iodaOutages)).rejects.toThrow("'from' timestamp must be set");
  });
});
