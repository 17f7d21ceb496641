import { expect, test } from "vitest";
import { distanceKm } from "../../../src/geo/geometry.js";
import { noticesNear } from "../../../src/models/navigational-warnings.js";
import { ngaWarnings } from "../../../src/providers/nga-msi/index.js";
import { SERIES_FILES, splitMemorandum } from "../../../src/providers/nga-msi/memorandum.js";
import { sortMessages } from "../../../src/providers/nga-msi/message.js";
import { readShapes } from "../../../src/providers/nga-msi/positions.js";
import { chokepoints } from "../../../src/reference/chokepoints.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const AS_OF = Date.UTC(2026, 7, 21, 15, 40);
const FILES = Object.values(SERIES_FILES);

async function withMemoranda(now = AS_OF) {
  const api = await startApi({ now });
  for (const file of FILES) api.upstream.answer(file, recording("nga-msi", file));
  return api;
}

describeRecordings("nga-msi", () => {
  test("accounts for all 420 messages", () => {
    const sorted = Object.entries(SERIES_FILES).map(([series, file]) => {
      const { messages, asOfMs } = splitMemorandum(recording("nga-msi", file).text(), series, AS_OF);
      expect(asOfMs).toBe(AS_OF);
      return sortMessages(messages, asOfMs);
    });
    expect(sorted.map(({ notices, leftOut }) => notices.length + leftOut.length)).toEqual([126, 37, 101, 135, 21]);
    // Five current bulletins, and one of 31 July that NGA has not taken out.
    expect(sorted.flatMap(({ leftOut }) => leftOut.map(({ why }) => why))).toEqual(Array(6).fill("bulletin"));
  });

  test("reads every expiry and every position that the files hold", async () => {
    const { load, upstream } = await withMemoranda();
    const { value } = await load(ngaWarnings);
    const all = FILES.map((file) => recording("nga-msi", file).text()).join("");

    expect(value).toHaveLength(414);
    expect(value.filter(({ warning }) => warning.expiresAt > 0)).toHaveLength(all.split("CANCEL THIS MSG").length - 1);
    expect(value.filter(({ warning }) => warning.issuedAt === undefined)).toHaveLength(all.split("RMKS/").length - 1);
    expect(value.flatMap(({ shapes }) => shapes.flatMap(({ points }) => points))).toHaveLength(
      all.match(/\d[NS]\s+\d+-\d/g).length,
    );
    expect(value.filter(({ warning }) => /RMKS|MSGID|\n\d{6}Z \w{3} \d\d$/.test(warning.text))).toEqual([]);
    expect(upstream.requests.map(({ url }) => decodeURIComponent(url.href)).sort()).toEqual(
      FILES.map(
        (file) => `https://msi.nga.mil/api/publications/download?type=view&key=16694640/SFH00000/${file}`,
      ).sort(),
    );
  });

  test("gives the published values", async () => {
    const { value } = await (await withMemoranda()).load(ngaWarnings);
    const warning = (id) => value.find((notice) => notice.warning.id === id).warning;
    expect(warning("hydropac-2407-2026")).toMatchObject({
      area: "HYDROPAC: ARABIAN SEA, PAKISTAN",
      location: { latitude: 24.6, longitude: 61.75 },
      issuedAt: BigInt(Date.UTC(2026, 7, 21, 12, 20)),
      expiresAt: BigInt(Date.UTC(2026, 7, 23, 14)),
    });
    expect(warning("hydropac-582-2024")).toMatchObject({ area: "HYDROPAC: PERSIAN GULF, U.A.E.", expiresAt: 0n });
    expect(warning("navarea-iv-1157-2021").location).toMatchObject({ latitude: 20.06222, longitude: -72.96722 });
    const hormuz = chokepoints.find(({ id }) => id === "hormuz");
    expect(noticesNear(value, hormuz.location, hormuz.radiusKm).map(({ reference }) => reference)).toContain(
      "HYDROPAC 2398/26",
    );
  });

  test("reads the same files from their other address during maintenance", async () => {
    const { load, upstream } = await withMemoranda();
    upstream.answer("/api/", recording("nga-msi", "maintenance-503.html"));
    expect(await load(ngaWarnings)).toMatchObject({
      read: 420,
      partial: undefined,
      note: "Complete for NAVAREA IV and XII; a selection elsewhere",
    });
    expect(upstream.requestsTo("https://msi.nga.mil/apology_objects/DailyMem")).toHaveLength(5);
  });

  test("reads the positions in the 454 warnings of 2023", () => {
    const texts = recording("nga-msi", "broadcast-warn.json")
      .json()
      ["broadcast-warn"].map(({ text }) => text.replace(/\s+/g, " "));
    const missed = texts.filter(
      (text) => readShapes(text).flatMap(({ points }) => points).length !== (text.match(/\d[NS] \d+-\d/g)?.length ?? 0),
    );
    expect(missed).toEqual([]);
  });

  test("each chokepoint has PortWatch's number and name, and lies by PortWatch's point", () => {
    const { features } = recording("imf-portwatch", "chokepoints.geojson").json();
    expect(chokepoints).toHaveLength(features.length);
    for (const { properties } of features) {
      const { name, location, radiusKm } = chokepoints.find(({ portwatchId }) => portwatchId === properties.portid);
      expect(name).toBe(properties.portname);
      // PortWatch's point for the Bering Strait lies 150 km east of it, on the Seward Peninsula.
      if (name !== "Bering Strait")
        expect(distanceKm(location, { latitude: properties.lat, longitude: properties.lon })).toBeLessThan(radiusKm);
    }
  });
});
