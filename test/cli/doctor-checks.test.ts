import { describe, expect, test } from "vitest";
import { Settings } from "../../src/base/settings.js";
import { diagnose } from "../../src/cli/doctor/diagnosis.js";
import { examine } from "../../src/cli/doctor/examine.js";
import { reportOf } from "../../src/cli/doctor/report.js";
import { examineStream } from "../../src/cli/doctor/stream.js";
import { whyImplausible } from "../../src/feeds/plausible.js";
import { worldTraffic } from "../../src/providers/aisstream/index.js";
import { allFeeds } from "../../src/providers/registry.js";
import { DAY, everyCredential, NOW, startApi } from "../support/api.js";
import { KEY, startStream } from "../support/stream.js";

const feedOf = (id) => allFeeds.find((feed) => feed.id === id);
const adviceOn = (finding, env = {}) => Object.values(diagnose(finding, new Settings(env, false))).join(" ");
const failed = (id, result, cause, more) => {
  const { provider, needs } = feedOf(id);
  return { id, provider, needs, result, cause, tookMs: 0, ...more };
};

describe("values", () => {
  test("every feed's bounds can fail, and its figure is found in the sample", async () => {
    const { load } = await startApi({ env: everyCredential });
    for (const feed of allFeeds) {
      const { read, figure } = feed.plausible;
      const value = figure && (await load(feed)).value;
      expect(whyImplausible(feed.plausible, { read: read[0], value }), feed.id).toBeUndefined();
      expect(whyImplausible(feed.plausible, { read: read[1] + 1, value }), feed.id).toContain("number of records");
    }
  });

  test.each([
    [10, undefined],
    [20n, undefined],
    [9.5, "oil is 9.5 (expected 10 to 20)"],
    [2000, "oil is 2,000 (expected 10 to 20)"],
    [undefined, "oil is missing (expected 10 to 20)"],
  ])("a figure of %s", (value, fault) => {
    const plausible = { read: [1, 1], figure: { name: "oil", within: [10, 20], of: (price) => price } };
    expect(whyImplausible(plausible, { read: 1, value })).toBe(fault);
  });

  test("a price in cents is reported", async () => {
    const { app, upstream } = await startApi({ env: everyCredential });
    const quote = (c) => ({ body: JSON.stringify({ c, d: 0, dp: 0, h: c, l: c, o: c, pc: c, t: NOW / 1000 }) });
    upstream.answer("finnhub", quote(250));
    expect(await examine(feedOf("finnhub/quote"), app)).toMatchObject({ result: "ok" });
    upstream.answer("finnhub", quote(25_000));
    expect(await examine(feedOf("finnhub/quote"), app)).toMatchObject({
      result: "implausible",
      cause: "Apple in USD is 25,000 (expected 10 to 5,000)",
    });
  });

  test.each([
    [{ read: 1, dataAtMs: NOW - 3 * DAY }, "ok"],
    [{ read: 1, dataAtMs: NOW - 4 * DAY }, "outdated"],
    [{ read: 0 }, "implausible"],
  ])("%j is %s where 3 days and 1 record are the limits", async (loaded, result) => {
    const { app } = await startApi();
    const limits = { maxContentAgeMs: () => 3 * DAY, plausible: { read: [1, 1] } };
    const feed = { ...feedOf("mempool/mining"), ...limits, outageIfEmpty: undefined, load: async () => loaded };
    expect(await examine(feed, app)).toMatchObject({ result });
  });
});

describe("the likeliest cause", () => {
  const contact = { WORLDMON_CONTACT: "me@example.com" };

  test.each([
    ["ENOTFOUND", {}, /no working DNS/],
    ["EAI_AGAIN", { HTTPS_PROXY: "http://proxy.example" }, /The proxy has a name.*HTTPS_PROXY/],
    ["ECONNREFUSED", {}, /firewall.*HTTPS_PROXY/],
    ["ECONNREFUSED", { https_proxy: "http://proxy.example" }, /The proxy is not running/],
    ["ECONNREFUSED", { HTTP_PROXY: "http://p.example", WORLDMON_UPSTREAM_URL: "http://127.0.0.1:1" }, /The gateway/],
    ["UND_ERR_ABORTED", {}, /proxy refused.*password/],
    ["SELF_SIGNED_CERT_IN_CHAIN", {}, /intercepts TLS.*NODE_EXTRA_CA_CERTS/],
    ["UNABLE_TO_VERIFY_LEAF_SIGNATURE", {}, /intercepts TLS/],
    ["CERT_HAS_EXPIRED", {}, /clock is wrong/],
    ["ERR_TLS_CERT_ALTNAME_INVALID", {}, /sign-in page/],
  ])("of %s with %j", (code, env, advice) => {
    expect(adviceOn(failed("usgs/earthquakes", "unreachable", `cannot be reached (${code})`), env)).toMatch(advice);
  });

  test.each([
    ["finnhub/quote", 401, { FINNHUB_API_KEY: "k" }, /mistyped.*FINNHUB_API_KEY/],
    ["usgs/earthquakes", 401, {}, /No key was sent/],
    ["usgs/earthquakes", 403, {}, /blocks this machine/],
    ["opensky/states", 403, {}, /cloud/],
    ["hdx-hapi/country", 403, {}, /cloud/],
    ["hdx-hapi/file", 403, {}, /blocks this machine/],
    ["wikidata/bases", 403, {}, /set WORLDMON_CONTACT/],
    ["wikidata/bases", 403, contact, /blocks this machine/],
    ["usgs/earthquakes", 406, contact, /Accept header/],
    ["usgs/earthquakes", 429, {}, /Too many calls/],
    ["github/new-repositories", 429, {}, /GITHUB_TOKEN/],
    ["nasa-firms/modis", 429, {}, /Too many calls/],
    ["usgs/earthquakes", 404, {}, /changed its address/],
    ["usgs/earthquakes", 502, {}, /outage/],
  ])("of %s answering %i with %j", (id, status, env, advice) => {
    expect(adviceOn(failed(id, "refused", `answered ${status}`), env)).toMatch(advice);
  });

  test("of a stall, a web page, and an error status that an adapter tried to read", () => {
    const stall = failed("fred/series", "timeout", "timed out after 15 s");
    expect(adviceOn(stall)).toContain("set WORLDMON_CONTACT");
    expect(adviceOn(stall, contact)).toContain("overloaded");
    const unreadable = (observed) => adviceOn(failed("bis/credit", "unreadable", "no CSV column", observed));
    expect(unreadable({ lastStatus: 200, isWebPage: true })).toContain("bot check");
    expect(unreadable({ lastStatus: 403 })).toContain("blocks this machine");
    expect(unreadable({ lastStatus: 200 })).toContain("changed its address or format");
  });

  test("the report blames the network only when providers fail together, and asks for a contact while it is unset", () => {
    const ids = ["usgs/earthquakes", "emsc/earthquakes", "bis/credit", "faa/alerts"];
    const report = (results, env) =>
      reportOf(
        ids.map((id, index) => failed(id, results[index], "")),
        [],
        new Settings(env, false),
        NOW,
      );
    const allStall = report(["timeout", "timeout", "timeout", "timeout"], {});
    expect(allStall.match(/Likeliest cause|Nearly every provider|set WORLDMON_CONTACT/g)).toHaveLength(3);
    expect(report(["timeout", "timeout", "ok", "ok"], contact)).not.toMatch(/Nearly every provider|WORLDMON_CONTACT/);
  });
});

describe("the vessel stream", () => {
  const says = (error) => (socket) => socket.send(JSON.stringify({ error }));

  async function start(behaviour) {
    const stream = Object.assign(await startStream(NOW), behaviour);
    return { stream, ...(await stream.startNode()) };
  }

  test.each([
    ["a wrong key", { onSubscribe: says(`Api Key Is Not Valid: ${KEY}`) }, /mistyped.*AISSTREAM_API_KEY/],
    ["a bare close", { onSubscribe: (socket) => socket.close() }, /mistyped.*AISSTREAM_API_KEY/],
    ["a 403 before the key is sent", { onUpgrade: (raw) => raw.end("HTTP/1.1 403 No\r\n\r\n") }, /blocks this machine/],
  ])("%s", async (_, behaviour, advice) => {
    const finding = await examineStream(worldTraffic, (await start(behaviour)).app.streams);
    expect(adviceOn(finding, { AISSTREAM_API_KEY: KEY })).toMatch(advice);
    expect(finding.cause).not.toContain(KEY);
  });

  test("silence does not pass", async () => {
    const { app, timing } = await start({ onSubscribe: () => undefined });
    timing.maxDeadlineMs = 50;
    expect(await examineStream(worldTraffic, app.streams)).toMatchObject({ result: "timeout" });
  });

  test("after it is throttled, the next run does not connect", async () => {
    const { app, stream } = await start({ onSubscribe: says("concurrent connections per user exceeded") });
    expect(adviceOn(await examineStream(worldTraffic, app.streams))).toContain("too many connections");
    expect(await examineStream(worldTraffic, app.streams)).toMatchObject({ result: "rate_limited" });
    expect(stream.handshakes).toHaveLength(1);
  });
});
