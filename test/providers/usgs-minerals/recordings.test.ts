import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { MINERAL_PRODUCTION } from "../../../src/providers/usgs-minerals/index.js";
import { countryByName } from "../../../src/reference/countries.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const KILOGRAMS = { kilograms: 1, "metric tons": 1e3, "thousand metric tons": 1e6 };

describeRecordings("usgs-minerals", () => {
  test.each(MINERAL_PRODUCTION)("$name has the published figures", ({ name, worldTonnes, tonnes }) => {
    const published = parse(recording("usgs-minerals", "MCS2025_World_Data.csv").body, { bom: true, columns: true })
      .filter((row) => row.COMMODITY.trim() === name && /^(Mine|Primary) production/.test(row.TYPE))
      .filter((row) => row["PROD_EST_ 2024"] && !/^Other countries/i.test(row.COUNTRY))
      .map((row) => [
        // The whole name counts: without its bracket, Congo (Kinshasa) is another country.
        row.COUNTRY.startsWith("World total") ? "world" : countryByName(row.COUNTRY).alpha2,
        (row["PROD_EST_ 2024"] * KILOGRAMS[row.UNIT_MEAS]) / 1000,
      ]);
    expect({ ...tonnes, world: worldTonnes }).toEqual(Object.fromEntries(published));
  });
});
