// The packages as a user gets them: installed into empty folders outside the checkout.
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json";
import { browserTests } from "../support/browser.js";
import { startProcess } from "../support/process.js";
import { install, pack, run } from "./install.js";

const inBrowser = browserTests();
const QUAKES = "/api/seismology/v1/list-earthquakes?start=1767225600000&end=1767312000000";
const scratch = mkdtempSync(join(tmpdir(), "worldmon-packages-"));
const atOurVersion = (name) => `${name}@${manifest.dependencies[name] ?? manifest.devDependencies[name]}`;
const installed = {};

beforeAll(async () => {
  const commit = (await run(".", "git", "rev-parse", "HEAD")).trim();
  const others = [
    "typescript",
    "@types/node",
    "@bufbuild/protobuf",
    "@connectrpc/connect",
    "@connectrpc/connect-node",
  ].map(atOurVersion);
  const client = pack("./client", scratch);
  const installs = {
    "a git URL": install(join(scratch, "from-git"), `git+file://${resolve(".")}#${commit}`),
    "its tarball": pack(".", scratch).then((tarball) => install(join(scratch, "from-tarball"), tarball)),
    client: client.then((tarball) => install(join(scratch, "client-alone"), tarball)),
    consumer: client.then((tarball) => install(join(scratch, "consumer"), tarball, ...others)),
  };
  await Promise.allSettled(Object.values(installs));
  for (const [name, directory] of Object.entries(installs)) installed[name] = await directory;
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const serveFrom = (source, env) =>
  startProcess(["--sandbox"], { env, main: join(installed[source], "node_modules/.bin/worldmon") });

test.each(["its tarball", "a git URL"])(
  "installed from %s, the server answers every operation and serves its pages",
  async (source) => {
    expect((await run(installed[source], "npx", "--no-install", "worldmon", "--version")).trim()).toBe(
      manifest.version,
    );
    const { url, output } = await serveFrom(source, { WORLDMON_RATE_LIMIT: "0" });
    expect((await (await fetch(url + QUAKES)).json()).earthquakes.length).toBeGreaterThan(0);

    // Much is loaded only on first use, so a package or a file that was left out shows only here.
    const json = (body) => ({
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const { paths } = await (await fetch(`${url}/openapi.json`)).json();
    const requests = Object.entries(paths).map(([path, { get, post, delete: remove }]) => {
      if (post) return [path, json(post.requestBody.content["application/json"].example)];
      const examples = (get ?? remove).parameters.filter(({ example }) => example !== undefined);
      const query = new URLSearchParams(examples.map(({ name, example }) => [name, example]));
      return [`${path}?${query}`, { method: get ? "GET" : "DELETE" }];
    });
    requests.push(
      ["/"],
      ["/map/map.js"],
      ["/docs"],
      ["/metrics"],
      ["/mcp", json({ jsonrpc: "2.0", id: 1, method: "tools/list" })],
      ["/grpc.health.v1.Health/Check", json({})],
    );
    for (const [path, init] of requests) {
      const response = await fetch(url + path, init);
      const text = await response.text();
      // The examples' ids of watchlists and alerts name none that exists.
      const status = /\b(wl|al)_0123/.test(path + init?.body) ? 404 : 200;
      expect(
        [response.status, /"state":"(UNAVAILABLE|PARTIAL)"/.test(text)],
        `${path}: ${text.slice(-300)} ${output.stderr}`,
      ).toEqual([status, false]);
    }
  },
);

test("the client brings no other package, and ships the proto files and the OpenAPI document", () => {
  const modules = join(installed.client, "node_modules");
  expect(readdirSync(modules).filter((name) => !name.startsWith("."))).toEqual(["worldmon-client"]);
  for (const path of [
    "proto/worldmon/seismology/v1/seismology.proto",
    "proto/worldmon/core/v1/options.proto",
    "openapi.json",
    "README.md",
    "LICENSE",
  ]) {
    expect(existsSync(join(modules, "worldmon-client", path)), path).toBe(true);
  }
});

test("a strict TypeScript project compiles against the client, and calls the server from Node", async () => {
  const { consumer } = installed;
  cpSync("test/packaging/consumer.ts", join(consumer, "consumer.ts"));
  const strict = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    skipLibCheck: false,
  };
  writeFileSync(
    join(consumer, "tsconfig.json"),
    JSON.stringify({ compilerOptions: { ...strict, module: "nodenext", target: "es2022", types: ["node"] } }),
  );
  await run(consumer, "npx", "--no-install", "tsc");

  const { url } = await serveFrom("its tarball");
  const seen = JSON.parse(await run(consumer, process.execPath, "consumer.js", url));
  const lines = (await (await fetch(`${url}${QUAKES}&_format=ndjson`)).text()).trim().split("\n");
  const ids = lines.map((line) => JSON.parse(line).id);
  expect(seen).toEqual({ ids, firstOverGrpc: ids[0], refusal: "invalid_argument", summarizedBy: "local" });
});

/** An origin of its own, with an empty page that can import the installed client as it is, with no bundler. */
async function startSite() {
  const server = createServer(({ url }, response) => {
    if (!/^\/dist\/[\w/]+\.js$/.test(url)) return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
    response
      .writeHead(200, { "content-type": "text/javascript" })
      .end(readFileSync(join(installed.client, "node_modules/worldmon-client", url)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://localhost:${server.address().port}`;
}

const PAGE = `<!doctype html><script type="module">
import { createClient } from "/dist/client/src/index.js";
const range = { start: 1767225600000, end: 1767312000000, page_size: 2 };
window.ask = async (options) => {
  const { listEarthquakes } = createClient(options).seismology;
  try {
    const { earthquakes } = await listEarthquakes(range);
    for await (const watched of listEarthquakes.watch(range)) return [earthquakes.length, watched.earthquakes.length];
  } catch (error) {
    return error.code;
  }
};
</script>`;

inBrowser(
  "a page on another origin calls and watches it with a key, and one on an unlisted origin cannot",
  async (open) => {
    const [listed, unlisted] = [await startSite(), await startSite()];
    const apiKey = "a-key-for-this-test-only";
    const { url } = await serveFrom("its tarball", { WORLDMON_API_KEYS: apiKey, WORLDMON_ALLOWED_ORIGINS: listed });
    const askFrom = async (origin, key) =>
      (await open(origin)).page.evaluate((options) => window.ask(options), { baseUrl: url, apiKey: key });
    expect(await askFrom(listed, apiKey)).toEqual([2, 2]);
    expect(await askFrom(listed, "a-key-that-is-not-known")).toBe("unauthenticated");
    expect(await askFrom(unlisted, apiKey)).toBe("network");
  },
);
