// Every credential is a canary, every provider fails in every way, and then all that could be seen or kept is searched.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allSettings } from "../../src/app.js";
import { examine } from "../../src/cli/doctor/examine.js";
import { Recorder } from "../../src/cli/doctor/recorder.js";
import { reportOf } from "../../src/cli/doctor/report.js";
import { allFeeds, allProviders } from "../../src/providers/registry.js";
import { operations } from "../contract/cases.js";
import { everyCredential, temporaryDirectory } from "../support/api.js";
import { answerFromSamples } from "../support/samples.js";
import { SNAPSHOT, startStream } from "../support/stream.js";
import { FAULTS, spoil } from "./faults.js";

// The server's own secrets, such as its database and mail addresses, are sent to no provider.
const credentials = allSettings.filter(({ secret, name }) => secret && !/^WORLDMON_(\w+_URL|API_KEYS)$/.test(name));
// The mark is at both ends, so that a piece of a canary is found too. The middle changes under every kind of escaping.
const canaries = Object.fromEntries(
  credentials.map(({ name }, index) => [name, `zqzq${index}/+=&@${"0".repeat(24)}zqzq`]),
);
const providers = allProviders.filter(({ settings }) => settings?.some(({ secret }) => secret));
const feeds = allFeeds.filter(({ provider }) => providers.includes(provider));
const touched = operations.filter((operation) => operation.providers.some((provider) => providers.includes(provider)));
const API_KEY = "zqzq-the-callers-own-key";
const env = { ...everyCredential, ...canaries, WORLDMON_API_KEYS: API_KEY };
const headers = { "x-api-key": API_KEY };

const credentialsIn = ({ url, headers, body }) =>
  [url.pathname, url.search, ...url.searchParams.values(), body, ...Object.values(headers)]
    .filter((part) => part.includes("zqzq"))
    .join(" ") || "no credential";
// Over and over, so that wherever a message is cut short, the cut is likely to leave a piece of a canary.
const echo = (request) => `${credentialsIn(request)} `.repeat(12);
const errorsOf = (text) => ({
  error: text,
  message: text,
  error_message: text,
  errors: [{ message: text, detail: text }],
});

const CASES = [
  { name: "no fault", answer: () => undefined },
  ...FAULTS,
  ...["one", "all"].map((how) => ({
    name: `${how} of the records bad`,
    answer: (request) => ({ body: spoil[how](answerFromSamples(request).body) }),
  })),
  ...[400, 401].map((status) => ({
    name: `a ${status} that repeats the credential`,
    answer: (request) => ({
      status,
      body: JSON.stringify({ ...errorsOf(echo(request)), error: { message: echo(request) } }),
    }),
  })),
  ...[
    ["JSON", (text) => JSON.stringify(errorsOf(text))],
    ["text", (text) => `Invalid key ${text}`],
  ].map(([form, bodyOf]) => ({
    name: `an error as a 200 in ${form}`,
    answer: (request) => ({ body: bodyOf(echo(request)) }),
  })),
];

/** Notes every argument that the store is given. */
function overhear(store, seen) {
  for (const [name, method] of Object.entries(store)) {
    if (typeof method === "object") overhear(method, seen);
    if (typeof method !== "function") continue;
    store[name] = (...args) => {
      for (const arg of args)
        seen.push(
          arg instanceof Uint8Array ? Buffer.from(arg).toString("latin1").replaceAll("\0", "") : JSON.stringify(arg),
        );
      return method(...args);
    };
  }
}

test.each(CASES)("no credential shows under $name", async ({ answer, stalls }) => {
  const recordings = temporaryDirectory();
  const recorder = await Recorder.open(recordings);
  const start = async (options) => {
    const stream = await startStream();
    stream.onSubscribe = (socket) => socket.send(JSON.stringify({ error: JSON.stringify(stream.subscriptions) }));
    const api = await stream.startNode({ env, timing: stalls && { maxDeadlineMs: 10 }, ...options });
    api.upstream.answer("", answer);
    return api;
  };
  // Two servers, so that the doctor does not find every breaker open.
  const [api, doctor] = [await start(), await start({ wrapTransport: (wire) => recorder.wrap(wire) })];
  const seen = [];
  overhear(api.app.store, seen);

  const replies = await Promise.all(touched.map(({ name, base }) => api.call(name, base, headers)));
  seen.push(...replies.map((reply) => JSON.stringify([reply.body, [...reply.headers]])));
  await Promise.all(feeds.map((feed) => api.app.feeds.read(feed, feed.probe(api.clock.now()))));
  seen.push(JSON.stringify(await api.ok("system/list-sources", {}, headers)));
  seen.push(await (await fetch(`${api.url}/metrics`, { headers })).text());

  const findings = [];
  await Promise.all(
    providers.map(async (provider) => {
      for (const feed of allFeeds.filter((own) => own.provider === provider))
        findings.push(await recorder.record(feed, doctor.app, () => examine(feed, doctor.app)));
    }),
  );
  seen.push(reportOf(findings, providers, doctor.app.settings, doctor.clock.now()), ...api.logs, ...doctor.logs);
  for (const path of readdirSync(recordings, { recursive: true }))
    if (path.includes(".")) seen.push(readFileSync(join(recordings, path), "latin1"));

  expect(seen.filter((text) => /zqzq/i.test(text)).flatMap((text) => text.match(/.{0,120}zqzq.{0,40}/gi))).toEqual([]);
});

test("every canary is really sent, or the search above would prove nothing", async () => {
  const unsent = [];
  for (const [index, { name }] of credentials.entries()) {
    const provider = allProviders.find(({ settings }) => settings?.some((setting) => setting.name === name));
    // The paid key would be sent in place of this one.
    const own = name === "COINGECKO_DEMO_API_KEY" ? { ...env, COINGECKO_PRO_API_KEY: "" } : env;
    const stream = await startStream();
    const { load, upstream, call } = await stream.startNode({ env: own });
    if (provider.id === "aisstream") await call(SNAPSHOT, {}, headers);
    await Promise.allSettled(allFeeds.filter((feed) => feed.provider === provider).map((feed) => load(feed)));
    const sent = upstream.requests.map(credentialsIn) + JSON.stringify(stream.subscriptions);
    if (!new RegExp(`zqzq${index}\\D`).test(sent)) unsent.push(name);
  }
  expect(unsent).toEqual([]);
});
