import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function list(file) {
  const { ok, upstream } = await startApi({ now: Date.UTC(2024, 8, 27, 13) });
  upstream.answer("gdacs.org", { status: 204, body: "" });
  upstream.answer("nhc.noaa.gov", recording("noaa-nhc", file));
  return ok("hazard/list-cyclones");
}

describeRecordings("noaa-nhc", () => {
  test("gives the published values", async () => {
    expect((await list("storms.json")).cyclones).toMatchObject([
      {
        id: "noaa-nhc-al092024",
        name: "Helene",
        classification: "Tropical Storm",
        wind_knots: 50,
        wind_kmh: 93,
        pressure_hpa: 972,
        heading_degrees: 0,
        location: { latitude: 34.2, longitude: -83 },
        countries: ["US"],
        observed_at: Date.UTC(2024, 8, 27, 12),
      },
      { name: "Isaac", classification: "Hurricane", wind_knots: 65, category: 1, countries: [] },
      { id: "noaa-nhc-ep102024", name: "John", wind_knots: 55 },
    ]);
  });

  test("with no storm it is fresh, and says which basins it covers", async () => {
    const reply = await list("storms-empty.json");
    expect(reply.cyclones).toEqual([]);
    expect(sourceOf(reply, "noaa-nhc")).toMatchObject({ state: "FRESH", note: expect.stringContaining("Atlantic") });
  });
});
