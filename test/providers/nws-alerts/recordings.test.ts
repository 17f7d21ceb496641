import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "hazard/list-weather-alerts";

async function duringMilton() {
  const api = await startApi({ now: Date.UTC(2024, 9, 9, 20, 51) });
  const alerts = recording("nws-alerts", "active-florida.json");
  const notFound = recording("nws-alerts", "error-404-problem.json");
  api.upstream.answer("api.weather.gov", ({ url }) => (url.pathname.includes("/zones/") ? notFound : alerts));
  return api;
}

describeRecordings("nws-alerts", () => {
  test("43 messages are 34 hazards, with the published values", async () => {
    const { alerts } = await (await duringMilton()).ok(LIST, { kind: "WEATHER" });
    const byId = (key) => alerts.find(({ id }) => id === `nws-alerts-${key}-2024`);

    // Two event codes have three messages each, and five have two.
    expect(alerts).toHaveLength(43 - 2 * 2 - 5);
    expect(byId("KMFL.TO.W.0091")).toMatchObject({
      event: "Tornado Warning",
      severity: "EXTREME",
      area: "Palm Beach, FL",
      sender: "NWS Miami FL",
      issued_at: Date.UTC(2024, 9, 9, 20, 48),
      ends_at: Date.UTC(2024, 9, 9, 21, 15),
      shape_precision: "POLYGON",
    });
    expect(byId("KTBW.HU.W.1014")).toMatchObject({ event: "Hurricane Warning", shape_precision: "ZONE" });
    expect(byId("KTBW.HU.W.1014").ends_at).toBeUndefined();
  });

  test("with no zone's shape, alerts are still found by place, and say that they are coarse", async () => {
    const { ok } = await duringMilton();
    const tampa = { lat: 27.95, lon: -82.46, radius_km: 5 };

    const reply = await ok(LIST, tampa);
    const { events } = await ok("events/list-events", { ...tampa, kinds: "SEVERE_WEATHER" });

    const id = "nws-alerts-KTBW.FA.A.0004-2024";
    expect(reply.alerts.find((alert) => alert.id === id)).toMatchObject({ shape_precision: "REGION" });
    expect(reply.alerts.map(({ event }) => event)).toContain("Hurricane Warning");
    expect(reply.alerts.map(({ event }) => event)).not.toContain("Tornado Warning");
    expect(sourceOf(reply, "nws-alerts").note).toMatch(/only for the United States.*whole state/);
    expect(events.find((event) => event.id === id)).toMatchObject({ location_precision: "PROVINCE" });
    expect((await ok(LIST, { lat: 39.7, lon: -105 })).alerts).toEqual([]);
  });

  test.each(["active-empty.json", "error-403-no-user-agent.html"])("%s keeps the last alerts", async (file) => {
    const { ok, upstream, clock } = await duringMilton();
    const { alerts } = await ok(LIST, { kind: "WEATHER" });
    upstream.answer("api.weather.gov", recording("nws-alerts", file));
    clock.advance({ minutes: 3 });

    const reply = await ok(LIST, { kind: "WEATHER" });

    expect(reply.alerts).toEqual(alerts);
    expect(sourceOf(reply, "nws-alerts").state).toBe("STALE");
  });
});
