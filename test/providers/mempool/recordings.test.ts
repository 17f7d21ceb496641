import { expect, test } from "vitest";
import { mempoolMining } from "../../../src/providers/mempool/index.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

describeRecordings("mempool", () => {
  test("reads hash rates beyond safe integers, and the latest retarget", async () => {
    const { load, upstream } = await startApi();
    upstream.answer("mempool", recording("mempool", "hashrate-3d.json"));
    const { value } = await load(mempoolMining);
    expect(value.hashRates.map(({ atMs, hashesPerSecond }) => [atMs, Math.round(hashesPerSecond / 1e18)])).toEqual([
      [Date.UTC(2022, 4, 14), 236],
      [Date.UTC(2022, 4, 15), 217],
      [Date.UTC(2022, 4, 16), 190],
    ]);
    expect(value.retarget).toEqual({ atMs: 1652468330000, height: 736249 });
    expect(upstream.requests[0].url.href).toBe("https://mempool.space/api/v1/mining/hashrate/3m");
  });
});
