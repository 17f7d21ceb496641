import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { readEventFile } from "../../../src/providers/gdelt/read-file.js";
import { eventZip } from "../../../src/providers/gdelt/sample.js";

test("a zip file that is cut short is refused", async () => {
  const lines = Array.from({ length: 500 }, (_, index) => `${index ** 3}`);
  const zip = Buffer.from(eventZip("cut", lines).body);
  await expect(readEventFile(0, zip.subarray(0, zip.length >> 1))).rejects.toThrow(/invalid zip data|unexpected EOF/);
});

test("a zip file that unpacks past the limit is refused", async () => {
  const zip = Buffer.from(zipSync({ "large.CSV": new Uint8Array(33 * 2 ** 20) }, { level: 0 }));
  await expect(readEventFile(0, zip)).rejects.toThrow("over 32 MiB");
});
