import { spawnSync } from "node:child_process";
import { join } from "node:path";

export const noOpenssl = spawnSync("openssl", ["version"]).error && !process.env.CI;

/** Writes a self-signed certificate for names such as `DNS:localhost,IP:127.0.0.1`, and gives the two files' paths. */
export function selfSigned(directory, names) {
  const [key, cert] = ["server.key", "server.crt"].map((name) => join(directory, name));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test -addext";
  spawnSync("openssl", [...request.split(" "), `subjectAltName=${names}`, "-keyout", key, "-out", cert]);
  return { key, cert };
}
