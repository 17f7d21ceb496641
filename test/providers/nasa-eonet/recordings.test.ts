import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function list(reply, fields = {}) {
  const { ok, upstream } = await startApi({ now: Date.UTC(2026, 8, 10) });
  upstream.fail("gdacs.org");
  upstream.answer("eonet.gsfc.nasa.gov", reply);
  return (await ok("hazard/list-disasters", fields)).disasters;
}

describeRecordings("nasa-eonet", () => {
  test("stands in for GDACS, and turns only the relayed floods round", async () => {
    const disasters = await list(recording("nasa-eonet", "events-swapped-floods.json"));
    expect(disasters).toMatchObject([
      { type: "FLOOD", countries: ["ID"], related_ids: ["gdacs-FL-1104146"], ended_at: Date.UTC(2026, 8, 5, 20) },
      { type: "FLOOD", countries: expect.arrayContaining(["SI"]), ended_at: 0 },
      { type: "DROUGHT", countries: expect.arrayContaining(["MG"]), started_at: Date.UTC(2018, 7, 3) },
    ]);
    expect(JSON.parse(disasters[1].geometry).coordinates[0][0]).toContainEqual([13.593, 45.622]);
  });

  test("places the floods rightly if EONET mends their order", async () => {
    const { events } = recording("nasa-eonet", "events-swapped-floods.json").json();
    for (const { geometry } of events.slice(0, 2))
      for (const position of geometry[0].coordinates[0]) position.reverse();
    const floods = await list({ body: JSON.stringify({ events }) }, { type: "FLOOD" });
    expect(floods.map(({ countries }) => countries)).toEqual([["ID"], expect.arrayContaining(["SI"])]);
  });

  test("leaves out fires, icebergs and storms", async () => {
    expect(await list(recording("nasa-eonet", "events-open.json"))).toEqual([]);
  });
});
