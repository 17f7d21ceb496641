import { expect, test } from "vitest";
import { RequestMetrics } from "../../src/server/http/request-metrics.js";

test("a bucket counts the requests that took its time or less", () => {
  const metrics = new RequestMetrics();
  for (const seconds of [0.001, 0.25, 0.5, 16]) metrics.record("/a", 200, seconds);
  const [{ values }] = metrics.metrics();
  expect(
    values.map(({ labels, metricName, value }) => `${labels.le ?? metricName.split("_").at(-1)} ${value}`),
  ).toEqual(["0.001 1", "0.005 1", "0.025 1", "0.1 1", "0.5 3", "2.5 3", "10 3", "+Inf 4", "sum 16.751", "count 4"]);
});
