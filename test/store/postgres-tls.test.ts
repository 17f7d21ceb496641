import { appendFileSync, chownSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startPostgres } from "../../tools/postgres.js";
import { noOpenssl, selfSigned } from "../support/certificate.js";
import { noPostgres } from "../support/postgres.js";
import { runCommand } from "../support/process.js";

/** A server that takes only encrypted connections, and is certified for the name localhost alone. */
async function startHostedPostgres() {
  const postgres = await startPostgres(["fsync=off"]);
  onTestFinished(postgres.stop);
  await postgres.crash();
  const data = join(postgres.directory, "data");
  const { key, cert } = selfSigned(data, "DNS:localhost");
  const { uid, gid } = statSync(data);
  chownSync(key, uid, gid);
  appendFileSync(join(data, "postgresql.conf"), "ssl = on\n");
  writeFileSync(join(data, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 trust\n");
  await postgres.restart();
  return { byAddress: postgres.url, byName: postgres.url.replace("127.0.0.1", "localhost"), cert };
}

const createKey = (url) => runCommand(["keys", "create", "team"], { env: { WORLDMON_DATABASE_URL: url } });
const refusedWith = (cause) => ({ code: 2, stderr: expect.stringMatching(cause) });

test.skipIf(noPostgres || noOpenssl)("PostgreSQL over TLS checks the certificate and the host's name", async () => {
  const { byAddress, byName, cert } = await startHostedPostgres();
  const trusting = `?sslmode=verify-full&sslrootcert=${cert}`;
  expect(await createKey(byName + trusting)).toMatchObject({ code: 0 });
  expect(await createKey(byName)).toMatchObject(refusedWith(/no encryption/));
  expect(await createKey(`${byName}?sslmode=verify-full`)).toMatchObject(refusedWith(/self.signed/i));
  expect(await createKey(byAddress + trusting)).toMatchObject(refusedWith(/altname/i));
  expect(await createKey(`${byName + trusting}.gone`)).toMatchObject(refusedWith(/server\.crt\.gone/));
});
