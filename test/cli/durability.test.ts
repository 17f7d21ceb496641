import { expect, test } from "vitest";
import { startProcess } from "../support/process.js";

const env = { WORLDMON_RATE_LIMIT: "100000" };
const path = (url, operation) => `${url}/api/infrastructure/v1/${operation}`;
const samples = async (url, region) =>
  (await (await fetch(path(url, `get-temporal-baseline?type=news&region=${region}`))).json()).sample_count;

async function record(url, regions, headers) {
  const response = await fetch(path(url, "record-baseline-snapshot"), {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify({ updates: regions.map((region) => ({ type: "news", region, count: 1 })) }),
  });
  return { status: response.status, ...(await response.json()) };
}

test("kill -9 among 100 concurrent batches loses none that was acknowledged, and splits none", async () => {
  const first = await startProcess([], { env });
  const batches = Array.from({ length: 100 }, (_, index) => index);
  const send = (url, index) => record(url, ["a", "b", "a", `own-${index}`], { "idempotency-key": `batch-${index}` });
  const acknowledged = [];
  await Promise.allSettled(
    batches.map(async (index) => {
      if ((await send(first.url, index)).updated === 4 && acknowledged.push(index) === 30) first.child.kill("SIGKILL");
    }),
  );
  await first.stop();

  // Two processes on one directory, as during a rolling restart.
  const [second, third] = [
    await startProcess([], { env, cwd: first.cwd }),
    await startProcess([], { env, cwd: first.cwd }),
  ];
  expect(acknowledged.length).toBeGreaterThanOrEqual(30);
  const kept = await Promise.all(batches.map((index) => samples(second.url, `own-${index}`)));
  expect(acknowledged.filter((index) => kept[index] !== 1)).toEqual([]);
  const applied = kept.filter(Boolean).length;
  expect([await samples(second.url, "a"), await samples(second.url, "b")]).toEqual([2 * applied, applied]);

  const retried = await Promise.all(batches.map((index) => send(index % 2 ? second.url : third.url, index)));
  expect(retried).toEqual(Array(100).fill({ status: 200, updated: 4, error: "" }));
  await Promise.all([second.stop(), third.stop()]);
  const { url } = await startProcess([], { env, cwd: first.cwd });
  expect([await samples(url, "a"), await samples(url, "b")]).toEqual([200, 100]);
});

test("a full disk is a clear 503, reads go on, and nothing is damaged", async () => {
  const full = await startProcess([], { env, maxFileKb: 200 });
  let acknowledged = 0;
  let reply = await record(full.url, ["a", "b"]);
  while (reply.status === 200 && ++acknowledged < 1000) reply = await record(full.url, ["a", "b"]);

  expect(reply).toMatchObject({
    status: 503,
    error: "store_unavailable",
    message: expect.stringMatching(/^data\.db cannot be used \(.*disk.*Nothing was changed/),
  });
  expect(acknowledged).toBeGreaterThan(0);
  expect(await samples(full.url, "a")).toBe(acknowledged);
  await full.stop();

  const { url } = await startProcess([], { env, cwd: full.cwd });
  expect((await record(url, ["a"])).updated).toBe(1);
  expect([await samples(url, "a"), await samples(url, "b")]).toEqual([acknowledged + 1, acknowledged]);
});
