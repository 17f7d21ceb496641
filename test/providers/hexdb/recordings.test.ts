import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const GET = "military/get-aircraft-details";

describeRecordings("hexdb", () => {
  test("gives the registry's values", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("hexdb.io", recording("hexdb", "aircraft.json"));

    expect((await ok(GET, { icao24: "8965f4" })).details).toMatchObject({
      icao24: "8965f4",
      registration: "A6-BNF",
      manufacturer_name: "Boeing",
      model: "787 9",
      typecode: "B789",
      operator: "Etihad Airways",
      operator_icao: "ETD",
    });
    expect(upstream.requestsTo("hexdb.io")[0].url.href).toBe("https://hexdb.io/api/v1/aircraft/8965f4");
  });

  test.each([404, 200])("its not-found body with status %i is an unknown airframe", async (status) => {
    const { ok, upstream } = await startApi();
    upstream.answer("hexdb.io", { ...recording("hexdb", "not-found-404.json"), status });
    const reply = await ok(GET, { icao24: "a12ac7" });
    expect([reply.details, sourceOf(reply, "hexdb").state]).toEqual([undefined, "FRESH"]);
  });
});
