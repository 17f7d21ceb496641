import { describe, expect, test, vi } from "vitest";
import { Settings } from "../../src/base/settings.js";
import { allowedHosts, isPublicAddress } from "../../src/upstream/receivers/address.js";
import { emailDomains, emailFrom, smtpUrl } from "../../src/upstream/receivers/email-settings.js";
import { whyAddressIsRefused } from "../../src/upstream/receivers/index.js";
import { mail } from "../../src/upstream/receivers/mail.js";
import { post } from "../../src/upstream/receivers/post.js";
import { checkedAddresses } from "../../src/upstream/receivers/resolve.js";
import { testClock } from "../support/api.js";
import { startMailServer, startReceiver } from "../support/receivers.js";

const settingsOf = (env) => new Settings(env, false);
const allowing = (hosts) => settingsOf({ WORLDMON_WEBHOOK_ALLOWED_HOSTS: hosts });
const never = () => new AbortController().signal;

describe("the check of a URL, which connects to nothing", () => {
  const why = (url, hosts) => whyAddressIsRefused("webhook", url, allowing(hosts));

  test.each([
    ...["0.0.0.0", "10.1.2.3", "100.64.0.1", "127.9.9.9", "169.254.1.1", "172.16.0.1", "172.31.255.255", "192.0.0.8"],
    ...["192.168.0.1", "198.18.0.1", "192.0.2.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"],
    ...["::", "::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"],
    ...["fc00::1", "fd12::1", "fe80::1", "fe80::1%eth0", "fec0::1", "ff02::1", "2001:db8::1", "example.org", ""],
  ])("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(["11.0.0.1", "172.32.0.1", "100.128.0.1", "2a00::1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1"])(
    "%s is public",
    (address) => expect(isPublicAddress(address)).toBe(true),
  );

  test.each([
    ...["127.0.0.1", "2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1.", "[::1]", "[::ffff:7f00:1]"],
    ...["localhost", "LOCALHOST.", "a.localhost", "printer.local", "db.internal", "redis", "１２７.０.０.１"],
  ])("https://%s is refused", (host) => expect(why(`https://${host}/a`)).toMatch(/^must be a public address/));

  test.each([
    ["http://example.org/secret", /must use https/],
    ["ftp://example.org/secret", /starts with https/],
    ["example.org/secret", /starts with https/],
    ["https://me:secret@example.org/", /user name or password/],
  ])("%s is refused, and not repeated", (url, cause) => {
    expect(why(url)).toMatch(cause);
    expect(why(url)).not.toContain("secret");
  });

  test.each([
    ["https://example.org:8443/a?b", "", true],
    ["http://127.0.0.1:9000/", "127.0.0.1", true],
    ["http://127.0.0.1:9000/", "a.internal, 127.0.0.1:9000", true],
    ["http://127.0.0.1:9001/", "127.0.0.1:9000", false],
    ["http://hooks.internal/", "Hooks.Internal:80", true],
    ["https://hooks.internal/", "hooks.internal:80", false],
    ["http://a.hooks.internal/", "hooks.internal", false],
    ["http://[::1]:9000/", "::1", true],
    ["http://[::1]:9000/", "[::1]:9000", true],
  ])("%s with %j allowed: %s", (url, hosts, isAccepted) => expect(why(url, hosts) === undefined).toBe(isAccepted));

  test.each(["http://a.internal", "10.0.0.0/8", "*.internal", "a:99999", "a b"])("%s is no host to allow", (item) => {
    expect(() => allowing(item).get(allowedHosts)).toThrow(/is not a host/);
  });

  test("one private address among a name's refuses it, unless it is allowed", async () => {
    const mixed = async () => ["11.0.0.1", "10.0.0.1"];
    await expect(checkedAddresses("example.org", false, mixed)).rejects.toThrow(/not public/);
    expect(await checkedAddresses("example.org", true, mixed)).toEqual(["11.0.0.1", "10.0.0.1"]);
    expect(await checkedAddresses("example.org", false, async () => ["11.0.0.1"])).toEqual(["11.0.0.1"]);
    await expect(checkedAddresses("example.org", false, async () => [])).rejects.toThrow("no address");
  });
});

describe("a post", () => {
  const clock = testClock();
  const send = (url, hosts, resolve) =>
    post({ url, body: "{}" }, { settings: allowing(hosts), clock, resolve }, never());

  test("goes to the address that was checked, which is looked up once", async () => {
    const receiver = await startReceiver();
    const resolve = vi.fn(async () => ["127.0.0.1"]);

    const outcome = await send(`http://hooks.test:${receiver.port}/a?b=c`, "hooks.test", resolve);

    expect(outcome).toEqual({ result: "delivered", status: 204 });
    expect(resolve.mock.calls).toEqual([["hooks.test", true]]);
    expect(receiver.requests).toMatchObject([
      { path: "/a?b=c", headers: { host: `hooks.test:${receiver.port}`, "content-length": "2" } },
    ]);
  });

  test("opens no connection to a name that resolves to loopback, or to a host that is no longer allowed", async () => {
    const receiver = await startReceiver();

    const byName = await send(`https://hooks.test:${receiver.port}/`, "", async () => ["127.0.0.1"]);
    const byAddress = await send(receiver.url, "");

    expect(byName).toEqual({ result: "refused", cause: expect.stringContaining("not public") });
    expect(byAddress.result).toBe("refused");
    expect(receiver.connections).toBe(0);
  });

  test("follows no redirect", async () => {
    const elsewhere = await startReceiver();
    const receiver = await startReceiver(() => [307, { location: elsewhere.url }]);

    expect((await send(receiver.url, "127.0.0.1")).cause).toBe(
      "the receiver answered 307, and redirects are not followed",
    );
    expect(elsewhere.connections).toBe(0);
  });

  test("reads Retry-After as seconds or as a date", async () => {
    const receiver = await startReceiver(() => [429, { "retry-after": "90" }]);
    expect((await send(receiver.url, "127.0.0.1")).retryAfterMs).toBe(90_000);
    receiver.answer = () => [503, { "retry-after": "Wed, 14 Oct 2026 12:22:00 GMT" }];
    expect((await send(receiver.url, "127.0.0.1")).retryAfterMs).toBe(120_000);
  });

  test("names a failure by its code alone", async () => {
    const resolve = () => Promise.reject(Object.assign(new Error("no hooks.test"), { code: "ENOTFOUND" }));
    expect(await send("https://hooks.test/secret", "", resolve)).toEqual({
      result: "unreachable",
      cause: "the connection failed (ENOTFOUND)",
    });
  });
});

describe("mail", () => {
  const env = {
    WORLDMON_SMTP_URL: "smtp://127.0.0.1:1",
    WORLDMON_EMAIL_FROM: "alerts@example.org",
    WORLDMON_EMAIL_ALLOWED_DOMAINS: "Example.org, @example.net",
  };
  const why = (address, changes) => whyAddressIsRefused("email", address, settingsOf({ ...env, ...changes }));
  const message = { id: "m1", to: "ops@example.org", subject: "Hello", text: "Hello" };

  test.each(["ops@example.org", "Ann.O'Neil+x@EXAMPLE.ORG", "a@example.net"])("may go to %s", (address) => {
    expect(why(address)).toBeUndefined();
  });

  test.each([
    ...["a@example.com", "a@sub.example.org", "a@example.org.example.com", "a@example.com,b@example.org"],
    ...["a@example.com@example.org", "a%example.com@example.org", "example.com!a@example.org", "A <a@example.org>"],
    ...['"a@example.com"@example.org', "a@example.org\r\nBcc: b@example.com", "a@example.org\n", ""],
  ])("may not go to %j", (address) => expect(why(address)).toBeDefined());

  test("needs its settings, and names those that are missing", () => {
    expect(why("a@example.com", { WORLDMON_EMAIL_ALLOWED_DOMAINS: "*" })).toBeUndefined();
    expect(why("a@example.org", { WORLDMON_SMTP_URL: "", WORLDMON_EMAIL_ALLOWED_DOMAINS: "" })).toMatch(
      /sets WORLDMON_SMTP_URL and WORLDMON_EMAIL_ALLOWED_DOMAINS$/,
    );
    for (const setting of [smtpUrl, emailFrom, emailDomains])
      expect(() => settingsOf({ [setting.name]: "https://example.org" }).get(setting)).toThrow(setting.name);
  });

  test("signs in, and keeps nothing that the server wrote", async () => {
    const server = await startMailServer({
      onAuth: ({ username, password }, _, done) =>
        password === "p@ss word" ? done(null, { user: username }) : done(new Error(`${password} is wrong`)),
    });
    const as = (password) =>
      settingsOf({ ...env, WORLDMON_SMTP_URL: `smtp://me:${password}@127.0.0.1:${server.port}` });

    expect(await mail(message, as("guess"), never())).toEqual({
      result: "rejected",
      status: 535,
      cause: "the mail server answered 535 to AUTH",
    });
    expect(await mail(message, as("p%40ss%20word"), never())).toEqual({ result: "delivered" });
    expect(server.mails).toMatchObject([{ user: "me", from: "alerts@example.org", to: ["ops@example.org"] }]);
  });

  test("lets go of a server that never greets", async () => {
    const stop = new AbortController();
    const server = await startMailServer({ onConnect: () => stop.abort() });
    expect((await mail(message, settingsOf(server.env), stop.signal)).result).toBe("unreachable");
  });
});
