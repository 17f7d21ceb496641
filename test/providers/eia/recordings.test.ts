import { expect, test } from "vitest";
import { eiaCapacity, eiaPrices } from "../../../src/providers/eia/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const keyed = { env: { EIA_API_KEY: "my-eia-key" } };

describeRecordings("eia", () => {
  test.each([
    [
      "spot-wti-weekly.json",
      { route: "petroleum/pri/spt", series: "RWTC" },
      { atMs: Date.UTC(1986, 0, 3), value: 25.78 },
    ],
    [
      "natural-gas-futures-weekly.json",
      { route: "natural-gas/pri/fut", series: "RNGC4" },
      { atMs: Date.UTC(1993, 11, 24), value: 1.869 },
    ],
  ])("reads the price in %s", async (file, key, expected) => {
    const { load, upstream } = await startApi(keyed);
    upstream.answer("eia.gov", recording("eia", file));
    expect((await load(eiaPrices, key)).value).toEqual([expected]);
    expect(decodeURIComponent(upstream.requests[0].url.href)).toBe(
      `https://api.eia.gov/v2/${key.route}/data/?api_key=my-eia-key&frequency=daily&data[0]=value&facets[series][]=${key.series}` +
        "&length=10&sort[0][column]=period&sort[0][direction]=desc",
    );
  });

  test("does not take one state's utilities for the US total, and reads the same row relabelled as one", async () => {
    const reply = recording("eia", "capability-alaska-1990.json");
    const { load, upstream } = await startApi(keyed);
    upstream.answer("eia.gov", reply);
    await expect(load(eiaCapacity)).rejects.toThrow("no US totals");

    upstream.answer("eia.gov", {
      body: reply.text().replace('"AK"', '"US"').replace('"EU"', '"TOT"').replace('"ALL"', '"SOL"'),
    });
    expect((await load(eiaCapacity)).value).toEqual([{ source: "SUN", year: 1990, capacityMw: 1547 }]);
    expect(decodeURIComponent(upstream.requests[0].url.href)).toContain(
      "/v2/electricity/state-electricity-profiles/capability/data/?api_key=my-eia-key&frequency=annual&data[0]=capability" +
        "&facets[stateId][]=US&facets[producertypeid][]=TOT&facets[energysourceid][]=SOL&facets[energysourceid][]=WND",
    );
  });
});
