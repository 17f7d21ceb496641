import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { countryAt } from "../../src/geo/borders.js";
import { DAY, everyCredential, NOW, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { mmdbOf } from "../support/mmdb.js";

const LIST = "cyber/list-cyber-threats";
const json = (value) => ({ body: JSON.stringify(value) });
const server = (ip_address, more = {}) => ({
  ip_address,
  port: 443,
  status: "online",
  country: "DE",
  first_seen: "2026-09-01 10:00:00",
  last_online: "2026-10-10",
  malware: "QakBot",
  ...more,
});
const pulse = (indicators, more = {}) => ({
  modified: "2026-10-12T00:00:00",
  tlp: "white",
  indicators: indicators.map(([type, indicator, rest]) => ({ type, indicator, ...rest })),
  ...more,
});

/** Only the lists that are given answer. */
async function start({ feodo, c2, abuse, pulses, phish }, env = {}) {
  const api = await startApi({ env: { ...everyCredential, ...env } });
  const { upstream } = api;
  upstream.failAllWith(404);
  if (feodo) upstream.answer("feodo", json(feodo));
  if (c2)
    upstream.answer("drb-ra", { body: `#ip,ioc\r\n${c2.map((ip) => `${ip},Possible Sliver C2 IP\r\n`).join("")}` });
  if (abuse) upstream.answer("abuseipdb", json({ data: abuse }));
  if (pulses) upstream.answer("otx", json({ results: pulses }));
  if (phish) upstream.answer("openphish", { body: phish.join("\n") });
  const threats = (fields = {}) => api.walk(LIST, fields, "threats");
  return { ...api, threats, indicators: async (fields) => (await threats(fields)).map(({ indicator }) => indicator) };
}

function fileOf(bytes) {
  const path = join(temporaryDirectory(), "places.mmdb");
  writeFileSync(path, bytes);
  return { WORLDMON_GEOIP_FILE: path };
}

test("reports of one indicator are merged, and a filter uses only the reports that it names", async () => {
  const { threats } = await start({
    feodo: [server("192.0.2.1", { port: 80, status: "offline" }), server("192.0.2.1")],
    c2: ["192.0.2.1"],
    abuse: [
      {
        ipAddress: "192.0.2.1",
        countryCode: "NL",
        abuseConfidenceScore: 100,
        lastReportedAt: "2026-10-14T03:00:00+02:00",
      },
    ],
  });
  const [threat, ...others] = await threats();
  expect(others).toEqual([]);
  expect(threat).toMatchObject({
    type: "CYBER_THREAT_TYPE_C2_SERVER",
    source: "CYBER_THREAT_SOURCE_BOTNET_TRACKER",
    severity: "CRITICALITY_LEVEL_CRITICAL",
    malware_family: "QakBot",
    country: "DE",
    location_precision: "COUNTRY",
    tags: ["port:443", "online", "abuse-reports", "port:80", "offline"],
    first_seen_at: Date.UTC(2026, 8, 1, 10),
    last_seen_at: Date.UTC(2026, 9, 14, 1),
    providers: ["feodo-tracker", "abuseipdb", "c2intelfeeds"],
  });
  expect(countryAt(threat.location).alpha2).toBe("DE");
  expect(await threats({ source: "C2_FEED" })).toMatchObject([
    { id: threat.id, source: "CYBER_THREAT_SOURCE_C2_FEED", malware_family: "Sliver" },
  ]);
  expect(await threats({ type: "MALWARE_HOST" })).toMatchObject([
    { type: "CYBER_THREAT_TYPE_MALWARE_HOST", country: "NL" },
  ]);
});

test("spellings of one address or domain are one indicator, and what is no indicator is dropped", async () => {
  const { indicators, ok } = await start({
    pulses: [
      pulse([
        ["IPv6", "2001:DB8:0:0::0001"],
        ["IPv6", "2001:db8::1"],
        ["domain", "Bad.Example.com."],
        ["hostname", "bad.example.com"],
        ["URL", "javascript://example.com/%0aalert(1)"],
        ["IPv4", "192.0.2.300"],
      ]),
    ],
  });
  expect((await indicators()).sort()).toEqual(["2001:db8::1", "bad.example.com"]);
  expect(sourceOf(await ok(LIST), "otx").note).toContain("2 unreadable records");
});

test("restricted reports and expired indicators are not passed on", async () => {
  const open = pulse([
    ["IPv4", "192.0.2.1"],
    ["IPv4", "192.0.2.2", { expiration: "2026-10-13T00:00:00" }],
  ]);
  const { indicators } = await start({
    pulses: [open, ...["green", "amber", null].map((tlp) => pulse([["IPv4", "192.0.2.3"]], { tlp }))],
  });
  expect(await indicators()).toEqual(["192.0.2.1"]);
});

test("a later page of reports is asked of OTX itself, and its failure is PARTIAL", async () => {
  const { ok, upstream } = await start({});
  upstream.answer("page=1", json({ results: [pulse([["IPv4", "192.0.2.1"]])], next: "https://elsewhere.example/2" }));
  const reply = await ok(LIST, { source: "COMMUNITY_EXCHANGE" });
  expect([reply.threats.length, sourceOf(reply, "otx").state]).toEqual([1, "PARTIAL"]);
  expect(upstream.requests.map(({ url }) => url.host)).toEqual(["otx.alienvault.com", "otx.alienvault.com"]);
});

test("time matches by overlap, and an undated entry counts as seen in the last day", async () => {
  const { indicators } = await start({ feodo: [server("192.0.2.1")], c2: ["192.0.2.2"] });
  const [first, last] = [Date.UTC(2026, 8, 1, 10), Date.UTC(2026, 9, 10)];
  expect(await indicators()).toEqual(["192.0.2.1", "192.0.2.2"]);
  expect(await indicators({ start: first + DAY, end: first + DAY })).toEqual(["192.0.2.1"]);
  expect(await indicators({ start: last, end: NOW - 1000 })).toEqual(["192.0.2.1", "192.0.2.2"]);
  expect(await indicators({ start: last + DAY })).toEqual(["192.0.2.2"]);
  expect(await indicators({ end: first - 1 })).toEqual([]);
  expect(await indicators({ start: NOW + 1 })).toEqual([]);
});

test("a server is critical only while it is confirmed online", async () => {
  const { indicators } = await start({
    feodo: [
      server("192.0.2.1"),
      server("192.0.2.2", { last_online: "2026-10-07" }),
      server("192.0.2.3", { status: "offline", last_online: null }),
    ],
  });
  expect(await indicators({ min_severity: "CRITICAL" })).toEqual(["192.0.2.1"]);
  expect(await indicators({ min_severity: "MEDIUM" })).toEqual(["192.0.2.1", "192.0.2.2"]);
  expect(await indicators({ min_severity: "LOW" })).toHaveLength(3);
});

test("a threat that is seen again during a walk is neither missed nor repeated", async () => {
  const older = server("192.0.2.2", { last_online: "2026-10-01" });
  const { ok, clock, upstream } = await start({ feodo: [server("192.0.2.1"), older] });
  const { cursor } = (await ok(LIST, { page_size: 1 })).pagination;
  upstream.answer("feodo", json([server("192.0.2.1"), { ...older, last_online: "2026-10-14" }]));
  clock.advance({ hours: 2 });
  expect((await ok(LIST, { page_size: 1, cursor })).threats).toMatchObject([
    { indicator: "192.0.2.2", last_seen_at: Date.UTC(2026, 9, 14) },
  ]);
});

test("with no keys two lists answer, the others name their setting, and a type that needs one is a 503", async () => {
  const { ok, call } = await startApi();
  const { sources } = await ok(LIST);
  expect(
    sources
      .filter(({ state }) => state === "FRESH")
      .map(({ provider }) => provider)
      .sort(),
  ).toEqual(["c2intelfeeds", "feodo-tracker"]);
  expect(sources.filter(({ state }) => state === "NOT_CONFIGURED")).toHaveLength(4);
  expect(await call(LIST, { type: "PHISHING" })).toMatchObject({
    status: 503,
    body: { error: "not_configured", message: expect.stringMatching(/WORLDMON_ENABLED_PROVIDERS.*OTX_API_KEY/) },
  });
});

test("an empty list is an answer from Feodo Tracker and URLhaus, and an outage from the others", async () => {
  const { ok, upstream } = await start({ feodo: [], c2: [], abuse: [], phish: [] });
  upstream.answer("urlhaus", json({ query_status: "no_results" }));
  const fresh = (await ok(LIST)).sources.filter(({ state }) => state === "FRESH");
  expect(fresh.map(({ provider }) => provider).sort()).toEqual(["feodo-tracker", "urlhaus"]);
});

test.each([200, 500])("polling for a day stays inside AbuseIPDB's five calls when it answers %i", async (status) => {
  const { call, app, clock, upstream } = await startApi({ env: everyCredential, now: "2026-10-14T00:00Z" });
  if (status === 500) upstream.failAllWith(500);
  for (let poll = 0; poll < 72; poll++) {
    await call(LIST, { source: "IP_REPUTATION" });
    app.feeds.refreshDue();
    await app.feeds.idle();
    clock.advance({ minutes: 20 });
  }
  expect(upstream.requests).toHaveLength(status === 200 ? 4 : 5);
});

test("the operator's database places addresses, but does not overrule a source or resolve a name", async () => {
  const paris = { latitude: 48.85, longitude: 2.35 };
  const database = mmdbOf({
    c00002: { country: { iso_code: "FR" }, location: paris },
    c63364: { country_code: "JP" },
    // 32.1.13.0/24 has the same first bits as 2001:db8::.
    "20010d": { country_code: "BR" },
  });
  const lists = {
    feodo: [server("192.0.2.1")],
    c2: ["192.0.2.2", "198.51.100.1", "203.0.113.1", "2001:db8::1"],
    phish: ["http://192.0.2.3:81/a", "http://example.com/"],
  };
  const { threats, indicators, upstream } = await start(lists, fileOf(database));
  const places = (await threats()).map(({ indicator, country, location_precision }) => [
    indicator,
    [country, location_precision],
  ]);
  expect(Object.fromEntries(places)).toEqual({
    "192.0.2.1": ["DE", "COUNTRY"],
    "192.0.2.2": ["FR", "ADDRESS"],
    "http://192.0.2.3:81/a": ["FR", "ADDRESS"],
    "198.51.100.1": ["JP", "COUNTRY"],
    "203.0.113.1": ["", undefined],
    "2001:db8::1": ["", undefined],
    "http://example.com/": ["", undefined],
  });
  const box = { sw_lat: 48.85, ne_lat: 48.85, sw_lon: 2.35, ne_lon: 2.35 };
  expect((await indicators(box)).sort()).toEqual(["192.0.2.2", "http://192.0.2.3:81/a"]);
  expect(upstream.requestsTo(/192\.0\.2|example/)).toEqual([]);
});

test("an IPv6 database places both kinds of address", async () => {
  const database = mmdbOf({ "20010db8": { country: "NA" }, [`${"0".repeat(24)}c00002`]: { country: "KE" } }, 6);
  const { threats } = await start({ c2: ["2001:db8::1", "192.0.2.1"] }, fileOf(database));
  expect((await threats()).map(({ indicator, country }) => `${indicator} ${country}`).sort()).toEqual([
    "192.0.2.1 KE",
    "2001:db8::1 NA",
  ]);
});

test("a missing database stops the start, and a damaged one is reported", async () => {
  const missing = { WORLDMON_GEOIP_FILE: join(temporaryDirectory(), "none.mmdb") };
  const { ok, upstream } = await start({ c2: ["192.0.2.1"] }, fileOf("not a database"));
  await expect(startApi({ env: missing, upstream })).rejects.toThrow("WORLDMON_GEOIP_FILE: must be the path of a file");
  expect(sourceOf(await ok(LIST), "c2intelfeeds")).toMatchObject({
    state: "PARTIAL",
    note: expect.stringContaining("WORLDMON_GEOIP_FILE is not a readable"),
  });
});

test("a range or a box counts the threats that it loses for want of a time or a place", async () => {
  const { ok } = await start({ feodo: [server("192.0.2.1")], c2: ["192.0.2.1", "192.0.2.2", "192.0.2.3"] });
  const noteFor = async (fields) => sourceOf(await ok(LIST, fields), "c2intelfeeds").note;
  expect(await noteFor({ end: NOW - 2 * DAY })).toMatch(/no time .*: 2\.$/);
  expect(await noteFor({ sw_lat: -90, ne_lat: 90, sw_lon: -180, ne_lon: 180 })).toMatch(/no place .*: 2\.$/);
  expect(await noteFor({ end: NOW })).not.toContain("Left out");
});

test("URLhaus running dry does not erase its last list", async () => {
  const { ok, clock, upstream } = await startApi({ env: everyCredential });
  const filter = { source: "URL_FEED", type: "MALWARE_HOST" };
  const { threats } = await ok(LIST, filter);
  upstream.answer("urlhaus", json({ query_status: "no_results" }));
  clock.advance({ hours: 1 });
  expect(await ok(LIST, filter)).toMatchObject({ threats, sources: [{ provider: "urlhaus", state: "STALE" }] });
});

test("private and reserved addresses are left out of every list, and counted", async () => {
  const reserved = [
    ...["0.0.0.0", "127.0.0.1", "192.168.1.10", "10.0.0.1", "172.31.0.1", "100.64.0.1", "169.254.0.1", "198.18.0.1"],
    ...["224.0.0.1", "240.0.0.1", "255.255.255.255", "::", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "4000::1"],
  ];
  const kept = ["172.32.0.1", "192.0.2.1", "198.51.100.1", "2001:db8::1", "203.0.113.1"];
  const { indicators, ok } = await start({
    c2: [...reserved, ...kept],
    feodo: [server("10.1.1.1")],
    abuse: [{ ipAddress: "10.2.2.2", abuseConfidenceScore: 100 }],
    pulses: [
      pulse([
        ["hostname", "printer.local"],
        ["domain", "10.3.3.3"],
      ]),
    ],
    phish: ["http://192.168.0.1/a", "http://0x7f.1/", "http://[::1]:80/", "http://LOCALHOST/", "http://local.example/"],
  });
  expect((await indicators()).sort()).toEqual([...kept, "http://local.example/"]);
  expect(sourceOf(await ok(LIST), "c2intelfeeds").note).toContain("Left out as private or reserved addresses: 17.");
});

test.each([
  ["a minute ahead is given as now", 60_000, NOW],
  ["years ahead is left unset", 1000 * DAY, undefined],
])("a data_at %s", async (_, aheadMs, dataAt) => {
  const { ok } = await start({ feodo: [server("192.0.2.1", { last_online: new Date(NOW + aheadMs).toISOString() })] });
  expect(sourceOf(await ok(LIST), "feodo-tracker").data_at).toBe(dataAt);
});
