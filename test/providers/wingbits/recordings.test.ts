import { expect, test } from "vitest";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("wingbits", () => {
  test("sends the key in a header, and maps every field", async () => {
    const { ok, upstream } = await startApi({ env: { WINGBITS_API_KEY: "my-wingbits-key" } });
    const reply = recording("wingbits", "details.json");
    upstream.answer("wingbits.com", reply);

    const { details, configured } = await ok("military/get-aircraft-details", { icao24: "3c6444" });

    const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    expect(details).toEqual(
      Object.fromEntries(Object.entries(reply.json()).map(([name, value]) => [snakeCase(name), value ?? ""])),
    );
    expect(configured).toBe(true);
    expect(upstream.requests.map(({ url, headers }) => [url.href, headers["x-api-key"], headers.accept])).toEqual([
      ["https://customer-api.wingbits.com/v1/flights/details/3c6444", "my-wingbits-key", "application/json"],
    ]);
  });
});
