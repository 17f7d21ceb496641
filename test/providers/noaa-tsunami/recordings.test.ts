import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("noaa-tsunami", () => {
  test("information statements are listed for a day, and are no tsunami", async () => {
    const { ok, upstream, clock } = await startApi({ now: Date.UTC(2026, 8, 18, 14) });
    const [national, pacific] = ["ntwc-atom.xml", "ptwc-atom.xml"].map((file) => recording("noaa-tsunami", file));
    upstream.answer("tsunami.gov", ({ url }) => (url.pathname.includes("PAAQ") ? national : pacific));
    const list = () => ok("hazard/list-weather-alerts", { kind: "TSUNAMI_INFORMATION" });

    const reply = await list();

    expect(reply.alerts).toMatchObject([
      { id: "noaa-tsunami-PHEB-26261050", magnitude: 4.6, description: "", countries: ["PR"] },
      {
        id: "noaa-tsunami-PAAQ-tliih5",
        area: "45 miles NE of Amukta Pass, Alaska",
        magnitude: 6.3,
        location: { latitude: 52.81, longitude: -171.341 },
        issued_at: Date.UTC(2026, 8, 17, 14, 23, 45),
        description: "An earthquake has occurred; a tsunami is not expected.",
        url: "https://www.tsunami.gov/events/PAAQ/2026/09/17/tliih5/1/WEAK53/WEAK53.txt",
      },
    ]);
    expect(sourceOf(reply, "noaa-tsunami").state).toBe("FRESH");
    expect((await ok("events/list-events", { kinds: "TSUNAMI" })).events).toEqual([]);
    clock.advance({ hours: 1 });
    expect((await list()).alerts).toHaveLength(1);
  });
});
