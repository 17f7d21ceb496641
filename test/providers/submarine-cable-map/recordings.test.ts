import { expect, test } from "vitest";
import { kindOf } from "../../../src/datasets/cables/signals.js";
import { SERIES_FILES } from "../../../src/providers/nga-msi/memorandum.js";
import { cableIsPlanned, cableRoutes } from "../../../src/providers/submarine-cable-map/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const routes = () => recording("submarine-cable-map", "cable-geo.json");

describeRecordings("submarine-cable-map", () => {
  test("reads every route, and whether a cable is planned", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("cable-geo", routes());
    upstream.answer("c-lion1", recording("submarine-cable-map", "cable-c-lion1.json"));

    const { value, read, dropped } = await load(cableRoutes);

    expect([read, dropped]).toEqual([502, 0]);
    expect(value).toHaveLength(
      new Set(
        routes()
          .json()
          .features.map(({ properties }) => properties.id),
      ).size,
    );
    expect([...value[0].lines[0].slice(0, 2)]).toEqual([expect.closeTo(105.8839, 3), expect.closeTo(-6.0737, 3)]);
    expect((await load(cableIsPlanned, "c-lion1")).value).toBe(false);
    expect(upstream.requests.map(({ url }) => url.href)).toEqual(
      ["cable-geo", "c-lion1"].map((name) => `https://www.submarinecablemap.com/api/v3/cable/${name}.json`),
    );
  });

  test("real warnings match real routes, and none names a cable or a fault", async () => {
    const { ok, upstream } = await startApi({ now: Date.UTC(2026, 7, 21, 16) });
    upstream.answer("cable-geo", routes());
    for (const file of Object.values(SERIES_FILES)) upstream.answer(file, recording("nga-msi", file));

    const { cables } = await ok("infrastructure/get-cable-health");

    // NAVAREA IV 807/26 puts a cable ship in the oil fields off Alabama, which this cable serves.
    expect(cables["gulf-of-mexico-fiber-optic-network"].evidence[0].summary).toContain("NAVAREA IV 807/26");
    expect(JSON.stringify(cables)).not.toMatch(/FAULT|by name|SURVEY|TOWING/);
  });

  test("of the 24 mentions of cables in 2023, the towed ones are no evidence", () => {
    const texts = recording("nga-msi", "broadcast-warn.json")
      .json()
      ["broadcast-warn"].map(({ text }) => text.replace(/\s+/g, " "));
    const towed = texts.filter((text) => /TOWING.*CABLE/.test(text));
    expect(towed.map((subject) => kindOf({ subject, shapes: [] }))).toEqual(Array(16).fill(undefined));
    const others = texts.filter((text) => text.includes("CABLE") && !towed.includes(text));
    expect(others.map((subject) => kindOf({ subject, shapes: [] }))).toEqual(Array(8).fill("spot-work"));
  });
});
