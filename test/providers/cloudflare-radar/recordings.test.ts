import { expect, test } from "vitest";
import { DAY, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const now = Date.UTC(2026, 3, 24);

async function outagesFrom(file) {
  const { ok, upstream } = await startApi({ now, env: { CLOUDFLARE_API_TOKEN: "t0ken" } });
  upstream.answer("ioda", recording("ioda", "events-empty.json"));
  upstream.answer("cloudflare", recording("cloudflare-radar", file));
  const { outages } = await ok("infrastructure/list-internet-outages", { start: now - 7 * DAY, end: now });
  return { outages, request: upstream.requestsTo("cloudflare")[0] };
}

describeRecordings("cloudflare-radar", () => {
  test("gives the published values", async () => {
    const { outages, request } = await outagesFrom("outages.json");
    expect(outages).toMatchObject([
      {
        id: "cloudflare-radar-1585-SD",
        title: "Nationwide internet outage in Sudan",
        country: "SD",
        detected_at: Date.UTC(2026, 3, 22, 11, 45),
        ended_at: Date.UTC(2026, 3, 22, 15, 15),
        severity: "TOTAL",
        cause: "GOVERNMENT_DIRECTED",
        outage_type: "NATIONWIDE",
        categories: ["AS15706 Sudatel", "AS36998 SDN-MOBITEL", "AS36972 MTNSD"],
      },
    ]);
    expect(request.url.href).toBe(
      "https://api.cloudflare.com/client/v4/radar/annotations/outages?dateRange=364d&limit=100&offset=0&format=json",
    );
    expect(request.headers.authorization).toBe("Bearer t0ken");
  });

  test("an ongoing outage in two countries is one record in each", async () => {
    const shared = {
      ended_at: 0,
      severity: "MAJOR",
      region: "Multiple regions/cities",
      link: "https://radar.cloudflare.com/outage-center",
    };
    expect((await outagesFrom("outages-ongoing.json")).outages).toMatchObject([
      { ...shared, country: "ES", country_name: "Spain" },
      { ...shared, country: "PT", country_name: "Portugal" },
    ]);
  });
});
