import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const GET = "conflict/get-humanitarian-summary";
const env = { HDX_APP_IDENTIFIER: "hdx-identifier" };
const now = "2025-01-12";

describeRecordings("hdx-hapi", () => {
  test("reads national and district countries from the yearly file", async () => {
    const { ok, upstream } = await startApi({ now });
    upstream.answer("_2025.csv", recording("hdx-hapi", "conflict-events-2025.csv"));
    upstream.answer("_2024.csv", { body: recording("hdx-hapi", "conflict-events-2025.csv").text().split("\n")[0] });
    const summary = async (country_code) => (await ok(GET, { country_code })).summary;
    expect(await summary("UA")).toMatchObject({
      conflict_events_total: 69 + 5 + 1527,
      conflict_political_violence_events: 69 + 1527,
      conflict_fatalities: 39 + 2226,
      reference_period: "2025-01-01",
      period_complete: false,
    });
    expect(await summary("IR")).toMatchObject({ conflict_demonstrations: 78, political_violence_events: 1 });
    expect(await summary("XK")).toMatchObject({ conflict_events_total: 0 });
    expect(upstream.requests[0].url.href).toBe(
      "https://data.humdata.org/api/3/action/package_show?id=hdx-hapi-conflict-event",
    );
  });

  test.each([
    ["PS", "PSE", "api-pse-rebuilt.json", 234 + 4 + 500, 436 + 510],
    ["IR", "IRN", "api-irn-rebuilt.json", 79, 0],
  ])("asks the API for %s", async (country_code, alpha3, file, conflict_events_total, conflict_fatalities) => {
    const { ok, upstream } = await startApi({ env, now });
    upstream.answer("hapi.humdata.org", recording("hdx-hapi", file));
    expect((await ok(GET, { country_code })).summary).toMatchObject({ conflict_events_total, conflict_fatalities });
    const [{ url, headers }] = upstream.requests;
    expect(url.search).toBe(`?location_code=${alpha3}&start_date=2024-10-01&output_format=json&limit=10000&offset=0`);
    expect(headers["x-hdx-hapi-app-identifier"]).toBe("hdx-identifier");
  });

  test.each([
    ["error-403.json", "Invalid app identifier"],
    ["error-429-bot.json", "bot activity"],
  ])("after %s the file answers, and the note gives the cause", async (file, cause) => {
    const { ok, upstream } = await startApi({ env });
    upstream.answer("hapi.humdata.org", recording("hdx-hapi", file));
    const reply = await ok(GET, { country_code: "UA" });
    expect(reply.summary.country_code).toBe("UA");
    expect(sourceOf(reply, "hdx-hapi").note).toContain(cause);
  });
});
