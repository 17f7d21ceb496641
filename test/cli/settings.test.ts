import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { allSettings } from "../../src/app.js";
import { Settings } from "../../src/base/settings.js";
import { parseDotEnv } from "../../src/cli/dotenv.js";
import { dayQuery, QUAKES, QUAKES_PATH } from "../support/access.js";
import { queryOf, sourceOf, startApi, temporaryDirectory } from "../support/api.js";
import { runCommand, startProcess } from "../support/process.js";

const parse = (text, outer = {}) => parseDotEnv(Buffer.from(text), outer);
const refusalOf = (env) =>
  startApi({ env }).then(
    () => "started",
    (error) => error.message,
  );

describe(".env", () => {
  const clean = "A_KEY=a#b=c\nB_KEY=two words\n";

  test.each([
    ["CRLF and a byte-order mark", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["bare CR", clean.replaceAll("\n", "\r")],
    ["UTF-16 from PowerShell", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["UTF-16, big-endian", Buffer.from(`\uFEFF${clean}`, "utf16le").swap16()],
    ["comments", "# one\nA_KEY=a#b=c # two\n  # three\nB_KEY=two words\t#four"],
    ["a comment in Latin-1", Buffer.from(`# café\n${clean}`, "latin1")],
    ["quotes", `A_KEY="a#b=c" # it's "so"\nB_KEY='two words'`],
    ["curly quotes and a zero-width space", "A_KEY=“a#b=c”\nB_KEY=‘two words\u200B’"],
    ["export and spaces", "export A_KEY = a#b=c\n\t B_KEY=\u00A0two words  "],
    ["empty values", `C_KEY=\n${clean}A_KEY= # later\nD_KEY=""`],
    ["a name set twice", `B_KEY=first\n${clean}`],
  ])("with %s reads as a clean one", (_, text) => {
    expect(parse(text)).toEqual({ A_KEY: "a#b=c", B_KEY: "two words" });
  });

  test("variables are replaced outside single quotes, and a value may span lines", () => {
    const [outer, missing] = ["OUTER", "NONE:-else"].map((name) => `$\{${name}}`);
    expect(parse(`A=${outer}/${missing}\nB='${outer}'\nC=pa$$word\nD="x\ny"`, { OUTER: "o" })).toEqual({
      A: "o/else",
      B: outer,
      C: "pa$$word",
      D: "x\ny",
    });
  });

  test.each([
    ['A="C:\\new\\root"', "C:\\new\\root"],
    ['A="say \\"so\\""#why', 'say "so"'],
    ["set A=#100%25%", "#100%25%"],
  ])("%s is read as %s", (line, value) => {
    expect(parse(line)).toEqual({ A: value });
  });

  test.each([
    ["Latin-1", Buffer.from("A_KEY=café", "latin1")],
    ["UTF-16 with no byte-order mark", Buffer.from(clean, "utf16le")],
  ])("a value in %s is refused, with the remedy", (_, bytes) => {
    expect(() => parse(bytes)).toThrow(/line 1: .*Save the file as UTF-8/);
  });

  test.each([
    "A_KEY=“secret",
    "A_KEY: secret",
    "secret",
    'A_KEY="secret\nB_KEY="other"',
    'A_KEY="secret" more',
    `A_KEY=$\{secret}`,
  ])("%j is refused by its line, without its text", (line) => {
    expect(() => parse(`# first\n${line}`)).toThrow(/^\.env, line 2: (?!.*secret)/);
  });

  test("the example starts unchanged, and with every line switched on it means the same", async () => {
    const cwd = temporaryDirectory();
    copyFileSync(".env.example", join(cwd, ".env"));
    expect(await runCommand(["keys", "list"], { cwd })).toMatchObject({ code: 0, stderr: "" });

    const switchedOn = parse(readFileSync(".env.example", "utf8").replace(/^#(?=[A-Z])/gm, ""));
    expect(switchedOn.WORLDMON_RATE_LIMIT).toBe("600");
    const valuesOf = (environment) => allSettings.map((setting) => new Settings(environment, false).get(setting));
    expect(valuesOf(switchedOn)).toEqual(valuesOf({}));
  });

  test("a server obeys the file, and the process's own variables over it", async () => {
    const cwd = temporaryDirectory();
    writeFileSync(
      join(cwd, ".env"),
      '\uFEFFexport WORLDMON_API_KEYS="from-the-file" # ours\r\nWORLDMON_RATE_LIMIT=5\r\n',
    );
    const { url } = await startProcess(["--sandbox"], { cwd, env: { WORLDMON_RATE_LIMIT: "7" } });
    const ask = (key) => fetch(`${url}${QUAKES_PATH}?${queryOf(dayQuery())}`, { headers: { "x-api-key": key } });
    const reply = await ask("from-the-file");
    expect([reply.status, (await ask("other")).status]).toEqual([200, 401]);
    expect(reply.headers.get("ratelimit-policy")).toContain("q=7;");
  });

  test("a directory of that name is passed over", async () => {
    const cwd = temporaryDirectory();
    mkdirSync(join(cwd, ".env"));
    expect((await runCommand(["--version"], { cwd })).code).toBe(0);
  });
});

describe("settings", () => {
  test.each([
    ["WORLDMON_RATELIMIT", "5", "Did you mean WORLDMON_RATE_LIMIT?"],
    ["WORLMON_API_KEYS", "k", "Did you mean WORLDMON_API_KEYS?"],
    ["worldmon_redis_url", "x", "Did you mean WORLDMON_REDIS_URL?"],
    ["WORLDMON_ALLOW_ANONYMOUS_READ", "1", "Use the flag --allow-anonymous-read."],
    ["WORLDMON_DATA_DIR", "~/data", "only a shell expands"],
    ["WORLDMON_PORT", "65536", "from 0 to 65535"],
    ["WORLDMON_HOST", "localhost:8787", "no scheme or port"],
    ["WORLDMON_RATE_LIMIT", "1,000", "whole number"],
    ["WORLDMON_ALLOWED_ORIGINS", "https://a.example,b.example", '"b.example" is not of the form'],
    ["WORLDMON_TRUSTED_PROXIES", "10.0.0.0/33", '"10.0.0.0/33" is not of the form'],
    ["WORLDMON_DISABLED_PROVIDERS", "usgs,emcs", '"emcs" is not known. Did you mean emsc?'],
    ["WORLDMON_COMMERCIAL", "maybe", "true or false"],
    ["WORLDMON_API_KEYS", "one two", "commas"],
    ["FRED_API_KEY", "one\ntwo", "line break"],
  ])("%s=%j is refused", async (name, value, advice) => {
    const message = await refusalOf({ [name]: value });
    expect(message).toContain(name);
    expect(message).toContain(advice);
  });

  test("all faults are named at once", async () => {
    expect((await refusalOf({ WORLDMON_RATE_LIMIT: "x", WORLDMON_NOTHING: "x" })).split("\n")).toHaveLength(2);
  });

  test("a misspelt credential is a warning, and Kubernetes's own variables are nothing", async () => {
    const env = { FRED_APIKEY: "hidden", WORLDMON_PORT: "tcp://10.0.0.1:80", WORLDMON_REDIS_SERVICE_HOST: "10.0.0.2" };
    const { logs } = await startApi({ env });
    expect(logs.map((line) => JSON.parse(line).msg)).toEqual(["FRED_APIKEY is not read. Did you mean FRED_API_KEY?"]);
  });

  test("a provider that is switched off is not called, and its stored data is not served", async () => {
    const dataDir = temporaryDirectory();
    await (await startApi({ dataDir })).ok(QUAKES, dayQuery());
    const { ok, upstream } = await startApi({ dataDir, env: { WORLDMON_DISABLED_PROVIDERS: "usgs" } });
    const reply = await ok(QUAKES, dayQuery());
    expect([sourceOf(reply, "usgs").state, sourceOf(reply, "emsc").state]).toEqual(["NOT_CONFIGURED", "FRESH"]);
    expect(upstream.requestsTo("usgs")).toEqual([]);
  });
});
