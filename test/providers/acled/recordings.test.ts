import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "conflict/list-armed-events";
const env = { ACLED_EMAIL: "user@example.com", ACLED_PASSWORD: "acled-password" };

describeRecordings("acled", () => {
  test("logs in, and reads a page", async () => {
    const { ok, upstream } = await startApi({ env });
    upstream.answer("oauth/token", recording("acled", "token.json"));
    upstream.answer("acled/read", recording("acled", "read-cursor-last-page.json"));

    // The reply's other event is a riot.
    expect((await ok(LIST, { start: Date.UTC(2024, 2, 5), end: Date.UTC(2024, 2, 7) })).events).toMatchObject([
      {
        id: "SOM900001",
        event_type: "Battles",
        country: "SO",
        location: { latitude: 3.1234, longitude: 44.5678 },
        occurred_at: Date.UTC(2024, 2, 5),
        fatalities: 1,
        actors: ["Sample Group A", "Sample Force"],
        admin1: "Bay",
        confidence: "HIGH",
      },
    ]);
    const [login, read] = upstream.requests;
    expect(login.body).toBe(
      "username=user%40example.com&password=acled-password&grant_type=password&client_id=acled&scope=authenticated",
    );
    expect(read.headers.authorization).toBe("Bearer ACCESS_TOKEN");
    expect(Object.fromEntries(read.url.searchParams)).toMatchObject({
      event_date: expect.stringMatching(/^2024-\d\d-\d\d\|2024-03-\d\d$/),
      event_date_where: "BETWEEN",
      event_type: "Battles|Explosions/Remote violence|Violence against civilians",
      cursor: "0",
    });
  });

  test("reads a reply from before cursors", async () => {
    const { walk, upstream } = await startApi({ env });
    const reply = recording("acled", "read-10-events.json");
    upstream.answer("acled/read", reply);
    const armed = reply.json().data.filter(({ event_type }) => /Battles|violence/i.test(event_type));
    const events = await walk(LIST, { start: Date.UTC(2019, 0), end: Date.UTC(2020, 0) }, "events");
    expect(events.map(({ id }) => id).sort()).toEqual(armed.map(({ event_id_cnty }) => event_id_cnty).sort());
    expect(armed).not.toEqual([]);
  });

  test("an embargoed account's empty list is not taken for peace", async () => {
    const { ok, upstream } = await startApi({ env, now: "2026-05-06T12:00Z" });
    upstream.answer("acled/read", recording("acled", "read-embargoed-empty.json"));
    const reply = await ok(LIST);
    expect(reply.events).not.toEqual([]);
    expect(sourceOf(reply, "acled").note).toContain("2025-05-06");
  });
});
