// A fixture proto goes through buf and the plugin, and is then served, to show the whole routing scheme.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { defineDomain } from "../../src/request/domain.js";
import { startApi } from "../support/api.js";

const env = { ...process.env, PATH: `${resolve("node_modules/.bin")}:${process.env.PATH}` };
let directory;
let routes;

beforeAll(async () => {
  // Inside the project, so that the generated code finds its imports.
  mkdirSync(".worldmon", { recursive: true });
  directory = mkdtempSync(resolve(".worldmon/fixture-"));
  cpSync("test/plugin/fixture", join(directory, "proto"), { recursive: true });
  cpSync("proto/worldmon/core", join(directory, "proto/worldmon/core"), { recursive: true });
  const options = { out: join(directory, "gen"), opt: "target=ts,import_extension=js", strategy: "all" };
  const plugins = [
    { local: "protoc-gen-es", ...options },
    { local: ["tsx", "tools/plugin/main.ts"], ...options },
  ];
  execFileSync(
    "buf",
    ["generate", join(directory, "proto"), "--template", JSON.stringify({ version: "v2", plugins })],
    { env },
  );
  routes = (await import(join(directory, "gen/worldmon/odd_jobs/v1/odd_jobs_routes.ts"))).OddJobsServiceRoutes;
});
afterAll(() => rmSync(directory, { recursive: true, force: true }));

function startJobs(timing) {
  const echoes = Object.fromEntries(Object.keys(routes.routes).map((name) => [name, async (job) => job]));
  return startApi({ timing, domains: [defineDomain(routes, { providers: {}, create: () => echoes })] });
}

const JSON_TYPE = { "content-type": "application/json" };
const post = async (body, headers = JSON_TYPE) => {
  const response = await fetch(`${(await startJobs()).url}/api/odd_jobs/v1/run-job`, {
    method: "POST",
    headers,
    body,
    duplex: "half",
  });
  return [response.status, await response.json()];
};

test.each([
  ["GET", "get-http-job"],
  ["POST", "create-job"],
  ["PUT", "replace-job"],
  ["DELETE", "delete-job"],
  ["PATCH", "update-job"],
  ["POST", "run-job"],
])("%s %s is served under both spellings of its domain, and with no other verb", async (method, name) => {
  const { url } = await startJobs();
  const inQuery = method === "GET" || method === "DELETE";
  for (const domain of ["odd_jobs", "odd-jobs"]) {
    const address = `${url}/api/${domain}/v1/${name}${inQuery ? "?job_name=x" : ""}`;
    const response = await fetch(address, {
      method,
      headers: JSON_TYPE,
      body: inQuery ? undefined : '{"job_name":"x"}',
    });
    expect(await response.json()).toEqual({ job_name: "x", tags: [], country: "", limit: 10, urgent: false });
    expect((await fetch(address, { method: method === "PUT" ? "POST" : "PUT" })).status).toBe(405);
  }
});

test("a service that lacks a method does not compile", () => {
  writeFileSync(
    join(directory, "service.ts"),
    `import { defineDomain } from "../../src/request/domain.js";
import { OddJobsServiceRoutes } from "./gen/worldmon/odd_jobs/v1/odd_jobs_routes.js";
const five = <T>(value: T) => ({ getHTTPJob: value, createJob: value, replaceJob: value, deleteJob: value, updateJob: value });
defineDomain(OddJobsServiceRoutes, { providers: { ...five([]), runJob: [] }, create: () => five(async () => ({})) });`,
  );
  writeFileSync(
    join(directory, "tsconfig.json"),
    JSON.stringify({ extends: "../../tsconfig.json", include: ["service.ts"] }),
  );
  expect(spawnSync("tsc", ["-p", directory], { env }).stdout.toString()).toMatch(/Property 'runJob' is missing/);
});

test.each([
  ["tags=a&tags=b", { tags: ["A", "B"] }],
  ["tags=b, a,", { tags: ["B", "A"] }],
  ["kind=small", { kind: "JOB_KIND_SMALL" }],
  ["kind=Job_Kind_Small", { kind: "JOB_KIND_SMALL" }],
  ["country=uk", { country: "GB" }],
  ["country=NA", { country: "NA" }],
  ["country=deu", { country: "DE" }],
  ["country=840", { country: "US" }],
  ["limit=9999", { limit: 50 }],
  ["limit=0", { limit: 10 }],
  ["due_at=0&urgent=TRUE", { due_at: 0, urgent: true }],
  ["country=xx", { message: 'country must be an ISO 3166-1 country code or an English name, not "xx".' }],
  ["kind=large", { message: 'kind must be one of JOB_KIND_SMALL, not "large".' }],
  ["tags=a,b,c,d", { message: "tags takes at most 3 items, not 4." }],
])("the query %s is read as %j", async (query, expected) => {
  expect((await (await startJobs()).call("odd_jobs/get-http-job", query)).body).toMatchObject(expected);
});

test.each([
  ['\uFEFF{"jobName":" x ","dueAt":"5","extra":{},"kind":null}', 200, { job_name: "x", due_at: 5 }],
  [
    '{"job_name":"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[\\"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[["}',
    200,
    { limit: 10 },
  ],
  ['{"__proto__":{"job_name":"x"}}', 200, { job_name: "" }],
  ['{"job_name":5}', 400, { message: "job_name must be a string." }],
  ['{"tags":"a"}', 400, { message: "tags must be a list." }],
  ['{"job_name":"\\ud800"}', 400, { message: expect.stringContaining("well-formed") }],
  ["[]", 400, { message: "The body must be a JSON object." }],
  ["", 400, { error: "invalid_json" }],
  ['{"job_name":', 400, { error: "invalid_json" }],
  [`${"[".repeat(33)}${"]".repeat(33)}`, 400, { message: "The body is nested deeper than 32 levels." }],
])("the body %s gives %d", async (body, status, expected) => {
  expect(await post(body)).toMatchObject([status, expected]);
});

test("a body that is too large, announced or not, or is not JSON, is refused", async () => {
  const large = JSON.stringify({ extra: "x".repeat(2 ** 20) });
  expect((await post(large))[0]).toBe(413);
  expect((await post(new Blob([large]).stream()))[0]).toBe(413);
  expect((await post("{}", { "content-type": "text/plain" }))[0]).toBe(415);
});

test.each([
  ["PUT", "/api/odd_jobs/v1/replace-job", 413],
  ["POST", "/worldmon.odd_jobs.v1.OddJobsService/ReplaceJob", 429],
  ["POST", "/mcp", 413],
])("%s %s takes the 2 MiB that its route declares, and no more", async (method, path, refusal) => {
  const { url } = await startJobs();
  const statusOf = async (bytes, name = "odd_jobs_replace_job") => {
    const message = path === "/mcp" ? { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } } : {};
    const body = JSON.stringify(message).padEnd(bytes);
    return (await fetch(url + path, { method, headers: JSON_TYPE, body })).status;
  };
  expect([await statusOf(2 * 2 ** 20), await statusOf(2 * 2 ** 20 + 1)]).toEqual([200, refusal]);
  if (path === "/mcp") expect(await statusOf(2 * 2 ** 20, "odd_jobs_run_job")).toBe(413);
});

test("a body that does not arrive is refused", async () => {
  const { url } = await startJobs({ slowClientMs: 300 });
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  socket.write(
    "POST /api/odd_jobs/v1/run-job HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{",
  );
  expect(await text(socket)).toMatch(/^HTTP\/1.1 408/);
});
