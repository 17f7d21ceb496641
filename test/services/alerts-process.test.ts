import { expect, onTestFinished, test, vi } from "vitest";
import { systemClock } from "../../src/base/clock.js";
import { ALLOW_LOOPBACK } from "../support/alerts.js";
import { DAY, HOUR } from "../support/api.js";
import { startGateway } from "../support/gateway.js";
import { startProcess } from "../support/process.js";
import { catalogueOf, quake } from "../support/quakes.js";
import { startReceiver } from "../support/receivers.js";

test("a server's workers take a new earthquake from USGS to a webhook, and leave the old ones", async () => {
  const [gateway, receiver] = [await startGateway(systemClock), await startReceiver()];
  onTestFinished(gateway.close);
  const env = { ...ALLOW_LOOPBACK, WORLDMON_UPSTREAM_URL: gateway.url, WORLDMON_DISABLED_PROVIDERS: "emsc" };
  const idle = await startProcess([], { env });
  const { ok } = await fetch(`${idle.url}/api/alerts/v1/create-watchlist`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ name: "Quakes", kinds: ["EARTHQUAKE"], channels: [{ type: "webhook", url: receiver.url }] }),
  });
  expect(ok).toBe(true);
  await idle.stop();

  const now = Date.now();
  gateway.answer("usgs.gov", catalogueOf([quake("new", now), quake("hours", now - HOUR), quake("days", now - DAY)]));
  const { url } = await startProcess([], { cwd: idle.cwd, env: { ...env, WORLDMON_INGEST: "earthquake" } });
  await vi.waitFor(() => expect(receiver.requests).not.toEqual([]), { timeout: 50_000, interval: 50 });
  expect(JSON.parse(receiver.requests[0].body)).toMatchObject({ data: { event: { id: "usgs-new" } } });
  expect((await (await fetch(`${url}/api/alerts/v1/list-alerts`)).json()).alerts).toHaveLength(1);
});
