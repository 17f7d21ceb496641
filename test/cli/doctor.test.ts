import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Settings } from "../../src/base/settings.js";
import { planFor } from "../../src/cli/doctor/examine.js";
import { redactedBody, redactedUrl } from "../../src/cli/doctor/redact.js";
import { reportOf } from "../../src/cli/doctor/report.js";
import { c2IntelFeeds, c2Servers } from "../../src/providers/c2intelfeeds/index.js";
import { allFeeds, allProviders } from "../../src/providers/registry.js";
import { Secrets } from "../../src/upstream/secrets.js";
import { DAY, HOUR, MINUTE, NOW, startApi, temporaryDirectory } from "../support/api.js";
import { startGateway } from "../support/gateway.js";
import { runCommand } from "../support/process.js";
import { recording } from "../support/recordings.js";
import { KEY, startStream } from "../support/stream.js";

async function start(env = {}) {
  const upstream = await startGateway({ now: Date.now });
  onTestFinished(() => upstream.close());
  const cwd = temporaryDirectory();
  const doctor = (...args) =>
    runCommand(["doctor", ...args], { cwd, env: { WORLDMON_UPSTREAM_URL: upstream.url, ...env } });
  return { upstream, doctor, cwd };
}

const serverList = (count) =>
  `#ip,ioc\n${Array.from({ length: count }, (_, index) => `192.0.2.${index + 1},Possible Sliver C2 IP\n`).join("")}`;

function secretsOf(...values) {
  const secrets = new Secrets();
  for (const value of values) secrets.add(value);
  return secrets;
}

test("it reports what was read, shows progress, and its recording replays", async () => {
  const { doctor, upstream, cwd } = await start();
  const body = `${serverList(30)}unexpected\n`;
  upstream.answer("drb-ra", { headers: { "content-type": "text/plain" }, body });

  const { code, stdout, stderr } = await doctor("c2intelfeeds", "--record", "out");

  expect([code, stderr, upstream.requests.length]).toEqual([0, "[1/1] c2intelfeeds/servers: ok\n", 1]);
  expect(stdout).toMatch(/c2intelfeeds\/servers +ok +30 +1 /);
  const reply = recording("c2intelfeeds", "servers-1.txt", join(cwd, "out"));
  expect([reply.status, reply.headers, reply.text()]).toEqual([200, { "content-type": "text/plain" }, body]);
  const api = await startApi();
  api.upstream.answer("", reply);
  expect(await api.load(c2Servers)).toMatchObject({ read: 30, dropped: 1 });
});

test("a failure is named and exits with 1, and its Retry-After binds the next run", async () => {
  const { doctor, upstream } = await start();
  upstream.answer("drb-ra", { body: serverList(30) });
  upstream.answer("feodo", { status: 429, headers: { "retry-after": "3600" }, body: "slow \u001b[2Jdown" });
  const { code, stdout } = await doctor("feodo-tracker", "c2intelfeeds");
  expect([code, stdout]).toEqual([1, expect.stringContaining("feodo-tracker/servers  answered 429 (slow  [2Jdown)")]);
  expect(stdout).toContain("1 passed, 1 failed, 0 not checked.");
  expect((await doctor("feodo-tracker")).stdout).toContain("asked us to wait until");
  expect(upstream.requestsTo("feodo")).toHaveLength(1);
});

test("a list that is cut short, a challenge page and a good stream key are each reported", async () => {
  const stream = await startStream(Date.now());
  stream.upstream.answer("drb-ra", { body: serverList(2) });
  stream.upstream.answer("usgs", { status: 503, headers: { "cf-mitigated": "challenge" }, body: "<html>" });
  const env = { WORLDMON_UPSTREAM_URL: stream.upstream.url, AISSTREAM_API_KEY: KEY };

  const { code, stdout } = await runCommand(["doctor", "c2intelfeeds", "usgs", "aisstream"], { env });

  expect([code, stream.subscriptions.map(({ APIKey }) => APIKey)]).toEqual([1, [KEY]]);
  expect(stdout).toMatch(/aisstream\/stream +ok +1 /);
  expect(stdout).toMatch(/c2intelfeeds\/servers +implausible +2 /);
  expect(stdout).toContain("the number of records is 2 (expected 20 to 10,000)");
  expect(stdout).toMatch(/usgs\/earthquakes +answered 503.*\n +Likeliest cause: A bot check.*\n +Fix: /);
  expect(stdout).toContain("1 passed, 2 failed, 0 not checked.");
});

test("a named provider that cannot be checked says why, and does not pass", async () => {
  const { doctor, upstream } = await start();
  const { code, stdout } = await doctor("otx", "c2intelfeeds");
  expect([code, upstream.requestsTo("otx")]).toEqual([1, []]);
  expect(stdout).toContain("Not checked:\n  otx/indicators  needs OTX_API_KEY");
  expect(stdout).toMatch(/Keys that would help:\n {2}otx {2}OTX_API_KEY: .* https:/);
});

test("it does not call a provider whose quota the server has spent", async () => {
  const { doctor, upstream, cwd } = await start({ ABUSEIPDB_API_KEY: "k3y" });
  const { app } = await startApi({ dataDir: join(cwd, ".worldmon"), now: Date.now() });
  // Tomorrow's too, in case midnight passes.
  for (const day of [0, 1].map((ahead) => (Math.floor(Date.now() / DAY) + ahead) * DAY))
    await app.store.counters.spend([{ key: `quota:abuseipdb:${DAY}:${day}`, limit: 5, expiresAtMs: day + DAY }], 5);
  expect((await doctor("abuseipdb")).stdout).toContain("Not checked:\n  abuseipdb/addresses  our quota is spent until");
  expect(upstream.requests).toEqual([]);
});

test("no key, password or token is printed or recorded, wherever a provider repeats it", async () => {
  const env = { FIRMS_MAP_KEY: "hush/map+key", ACLED_EMAIL: "hush@example.com", ACLED_PASSWORD: "hush pass&wörd" };
  const { doctor, upstream, cwd } = await start(env);
  upstream.answer("oauth/token", { body: '{"access_token":"hush-access-1","refresh_token":"hush-refresh-1"}' });
  const echo = ({ url, headers }) => ({
    status: 400,
    body: `${url.pathname} ${headers.authorization} ${upstream.requestsTo("oauth")[0]?.body} ${JSON.stringify(env).replaceAll("/", "\\/")}`,
  });
  upstream.answer(/acled\/read|\/area\//, echo);

  const { stdout, stderr } = await doctor("acled", "nasa-firms", "--record", "out");

  const files = readdirSync(join(cwd, "out"), { recursive: true }).filter((path) => path.includes("."));
  const saved = files.map((path) => readFileSync(join(cwd, "out", path), "utf8")).join("\n");
  expect(saved).toContain('{"access_token":"KEY","refresh_token":"KEY"}');
  expect(saved).toContain("/api/area/csv/KEY/MODIS_NRT/world/1/");
  expect(saved).toContain("Bearer KEY username=KEY&password=KEY");
  expect(saved + stdout + stderr).not.toContain("hush");
});

test("a mistyped provider and a directory in use are refused before any call", async () => {
  const { doctor, upstream, cwd } = await start();
  writeFileSync(join(cwd, "mine"), "");
  expect(await Promise.all([doctor("usg"), doctor("--record", "."), doctor("--record", "mine")])).toMatchObject([
    { code: 2, stderr: expect.stringContaining("Did you mean usgs?") },
    { code: 2, stderr: expect.stringContaining("is not empty") },
    { code: 2, stderr: expect.stringContaining("Cannot record to mine") },
  ]);
  expect(upstream.requests).toEqual([]);
});

test("every provider is checked or explained, and a tiny quota is spent only on request", () => {
  const settings = new Settings({ ABUSEIPDB_API_KEY: "k3y", WORLDMON_DISABLED_PROVIDERS: "usgs" }, false);
  const plans = allProviders.map((provider) => planFor(provider, settings, false));
  const checked = plans.flatMap(({ feeds }) => feeds);
  const causes = Object.fromEntries(plans.flatMap(({ skips }) => skips.map(({ id, cause }) => [id, cause])));
  expect(allFeeds.filter((feed) => !checked.includes(feed) && !causes[feed.id] && !causes[feed.provider.id])).toEqual(
    [],
  );
  expect(causes).toMatchObject({
    usgs: "switched off by WORLDMON_DISABLED_PROVIDERS",
    abuseipdb: "it allows only 5 calls in 24 hours; run `worldmon doctor abuseipdb` to spend one",
    "nasa-firms/day": "needs FIRMS_MAP_KEY",
  });
  expect(
    planFor(
      allProviders.find(({ id }) => id === "abuseipdb"),
      settings,
      true,
    ).feeds,
  ).toHaveLength(1);
  expect(planFor({ ...c2IntelFeeds, id: "bundled" }, settings, true).skips[0].cause).toContain("nothing to fetch");
});

test.each([
  [90 * MINUTE, "90 min ago"],
  [47 * HOUR, "47 h ago"],
  [730 * DAY, "730 days ago"],
])("a newest record %i ms old is shown as %s", (ageMs, text) => {
  const finding = { id: "a/b", result: "ok", read: 1, dataAtMs: NOW - ageMs, tookMs: 0 };
  expect(reportOf([finding], [], new Settings({}, false), NOW)).toContain(text);
});

describe("redaction", () => {
  const redact = (text) => secretsOf("hush-hüsh").redact(text);
  const saved = (body, contentType = "", isWhole = true) => redactedBody({ body, contentType }, isWhole, redact);

  test("keeps the bytes of a body without a secret", () => {
    for (const body of [Buffer.from([0xff, 0, 0x80, 0x41]), Buffer.from("\uFEFFé")])
      expect(saved(body).body).toEqual(body);
  });

  test.each([
    ["utf-8", "utf8"],
    ["utf-16", "utf16le"],
    ["iso-8859-1", "latin1"],
  ])("finds a secret in %s, and labels the result as UTF-8", (charset, encoding) => {
    expect(saved(Buffer.from("é hush-hüsh", encoding), `text/plain; charset=${charset}`)).toEqual({
      body: Buffer.from("é KEY"),
      contentType: "text/plain; charset=utf-8",
    });
  });

  test("leaves no part of a secret in a body that was cut, or in an address", () => {
    expect(saved(Buffer.from('{"key":"hush-h'), "", false).body.toString()).toBe('{"key":"');
    expect(redactedUrl(new URL("https://me:pw@example.com/hush-hüsh?q=a%20b&X-Amz-Signature=abc"), redact)).toBe(
      "https://example.com/KEY?q=a%20b&X-Amz-Signature=KEY",
    );
  });
});
