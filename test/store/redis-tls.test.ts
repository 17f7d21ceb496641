import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { describe, expect, onTestFinished, test } from "vitest";
import { temporaryDirectory } from "../support/api.js";
import { noOpenssl, selfSigned } from "../support/certificate.js";
import { runCommand } from "../support/process.js";
import { noRedis, startRedis } from "../support/redis.js";

/** A Redis behind a TLS proxy, as hosts run it. `names` holds the server names that clients asked for. */
async function startHostedRedis(certifiedNames) {
  const redis = await startRedis();
  const { key, cert } = selfSigned(temporaryDirectory(), certifiedNames);
  const names = new Set();
  const proxy = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (client) => {
    names.add(client.servername);
    pipeline(client, connect(redis.port, "127.0.0.1"), client, () => undefined);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return { redis, names, port: proxy.address().port, trusting: { NODE_EXTRA_CA_CERTS: cert } };
}

const createKey = (url, env) => runCommand(["keys", "create", "team"], { env: { WORLDMON_REDIS_URL: url, ...env } });

describe.skipIf(noRedis || noOpenssl)("Redis over TLS", () => {
  test.for([
    ["rediss://localhost", "localhost"],
    ["REDISS://localhost", "localhost"],
    // An address is no server name.
    ["rediss://127.0.0.1", false],
  ])("%s is encrypted, and asks for the server name %s", async ([address, name]) => {
    const { redis, names, port, trusting } = await startHostedRedis("DNS:localhost,IP:127.0.0.1");
    expect(await createKey(`${address}:${port}`, trusting)).toMatchObject({ code: 0 });
    expect([...names]).toEqual([name]);
    expect(await redis.command("DBSIZE")).toBeGreaterThan(0);
  });

  test("a certificate that is not trusted, or is another host's, is refused before anything is sent", async () => {
    const { redis, port, trusting } = await startHostedRedis("DNS:redis.example.com");
    const url = `rediss://localhost:${port}`;
    expect(await createKey(url)).toMatchObject({ code: 2, stderr: expect.stringContaining("SELF_SIGNED_CERT") });
    expect(await createKey(url, trusting)).toMatchObject({ code: 2, stderr: expect.stringContaining("ALTNAME") });
    expect(await redis.command("DBSIZE")).toBe(0);
  });
});
