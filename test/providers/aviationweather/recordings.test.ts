import { expect, test } from "vitest";
import { aviationweatherAlerts } from "../../../src/providers/aviationweather/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const now = Date.UTC(2026, 6, 21, 2);

describeRecordings("aviationweather", () => {
  test("understands real reports, and fair weather raises nothing", async () => {
    const { load, upstream } = await startApi({ now });
    const reports = recording("aviationweather", "metar.json").json();
    // The recorded stations are not among those watched, so their reports are given to three that are.
    const body = JSON.stringify(
      reports.map((report, index) => ({ ...report, icaoId: ["EGLL", "OMDB", "RJTT"][index] })),
    );
    upstream.answer("aviationweather.gov", { body });

    expect(await load(aviationweatherAlerts)).toMatchObject({
      value: [],
      read: 3,
      dropped: 0,
      dataAtMs: 1784598840000,
      note: expect.stringContaining("3 of"),
    });
    const [{ url }] = upstream.requests;
    expect([url.origin + url.pathname, url.searchParams.get("format")]).toEqual([
      "https://aviationweather.gov/api/data/metar",
      "json",
    ]);
    expect(url.searchParams.get("ids")).toMatch(/^[A-Z]{4}(,[A-Z]{4}){100,399}$/);
  });

  test("passes on its own words for a refusal", async () => {
    const { load, upstream } = await startApi({ now });
    upstream.answer("aviationweather.gov", recording("aviationweather", "error-400.json"));
    await expect(load(aviationweatherAlerts)).rejects.toThrow("Must specify station IDs");
  });
});
