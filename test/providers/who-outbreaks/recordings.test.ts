import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("who-outbreaks", () => {
  test("reads each report's disease, countries, date and link", async () => {
    const { ok, upstream } = await startApi({ now: Date.UTC(2026, 9, 25) });
    upstream.answer("who.int", recording("who-outbreaks", "news.json"));

    const { outbreaks } = await ok("hazard/list-disease-outbreaks");
    const { events } = await ok("events/list-events", { kinds: "DISEASE_OUTBREAK", countries: "KE" });

    expect(outbreaks).toMatchObject([
      {
        disease: "Ebola disease caused by Bundibugyo virus",
        countries: ["CD", "KE", "NG"],
        last_reported_at: Date.UTC(2026, 9, 23, 15, 3, 45),
        url: "https://www.who.int/emergencies/disease-outbreak-news/item/2026-DON622",
      },
      { countries: ["SA"], url: expect.stringMatching(/coronavirus---kingdom-of-saudi-arabia$/) },
      { title: "Pneumonia of undetermined etiology - the Russian Federation", countries: ["RU"] },
    ]);
    expect(events).toMatchObject([{ id: outbreaks[0].id, status: "ACTIVE", location_precision: "COUNTRY" }]);
  });
});
