import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "aviation/list-airport-delays";
const now = Date.UTC(2026, 9, 12, 20, 23);

describeRecordings("faa", () => {
  test("reads every kind of block, and tells restrictions from closures", async () => {
    const { ok, upstream } = await startApi({ now });
    upstream.answer("faa.gov", recording("faa", "status.xml"));

    const { alerts } = await ok(LIST, { country: "US" });

    expect(alerts).toMatchObject([
      { id: "faa-RDU-ground-delay", severity: "SEVERE", avg_delay_minutes: 134, max_delay_minutes: 356 },
      {
        id: "faa-RDU-ground-stop",
        icao: "KRDU",
        reason: "equipment outage",
        expires_at: Date.UTC(2026, 9, 12, 21),
        updated_at: Date.UTC(2026, 9, 12, 20, 22, 48),
      },
      { id: "faa-BOS-ground-delay", severity: "MAJOR", avg_delay_minutes: 75, max_delay_minutes: 387 },
      { id: "faa-DEN-ground-delay", severity: "MODERATE", avg_delay_minutes: 56, max_delay_minutes: 104 },
      { id: "faa-SAN-ground-delay", avg_delay_minutes: 58, max_delay_minutes: 110 },
      { id: "faa-TEB-departure-delay", min_delay_minutes: 31, max_delay_minutes: 45, trend: "increasing" },
      {
        id: "faa-LAX-restriction",
        severity: "MINOR",
        starts_at: Date.UTC(2026, 4, 27, 18, 26),
        expires_at: Date.UTC(2027, 4, 28, 16),
      },
      { id: "faa-PHL-restriction", expires_at: Date.UTC(2026, 9, 31, 12) },
      { id: "faa-SAN-restriction", expires_at: Date.UTC(2027, 0, 1, 8) },
    ]);
    expect(alerts[5]).not.toHaveProperty("avg_delay_minutes");
    expect(upstream.requests.map(({ url }) => url.href)).toEqual([
      "https://nasstatus.faa.gov/api/airport-status-information",
    ]);
  });

  test("a quiet day is an empty list", async () => {
    const { ok, upstream } = await startApi({ now: "2026-10-12T05:01Z" });
    upstream.answer("faa.gov", recording("faa", "status-quiet.xml"));
    const reply = await ok(LIST, { country: "US" });
    expect([reply.alerts, sourceOf(reply, "faa").state]).toEqual([[], "FRESH"]);
  });
});
