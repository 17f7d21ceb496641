import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import { httpUrlSchema, type Setting, type Settings } from "../runtime/settings.js";
import type { Transport } from "./transport.js";

export const upstreamUrl: Setting<string | undefined> = {
  name: "WORLDMON_UPSTREAM_URL",
  about: "A gateway for every provider: https://host/path is fetched from GATEWAY/host/path.",
  schema: httpUrlSchema.optional(),
};

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Where a provider's address is really fetched from. */
export function throughGateway(url: URL, settings: Settings): URL {
  const gateway = settings.get(upstreamUrl);
  return gateway ? new URL(`${gateway.replace(/\/+$/, "")}/${url.host}${url.pathname}${url.search}`) : url;
}

/** Such an address is never reached through a proxy. */
export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function networkTransport(settings: Settings): Transport {
  // undici is slow to load, and a server that answers from its store does not need it yet.
  let agents: Promise<{ proxied: Dispatcher; plain: Dispatcher }> | undefined;
  return {
    async send({ url, method, headers, body, direct, signal }) {
      agents ??= import("undici").then((undici) => ({
        proxied: new undici.EnvHttpProxyAgent(),
        plain: new undici.Agent(),
      }));
      const target = direct ? url : throughGateway(url, settings);
      const response = await (await agents)[isLoopback(target) ? "plain" : "proxied"].request({
        origin: target.origin,
        path: target.pathname + target.search,
        method,
        headers: { "accept-encoding": "gzip, br", ...headers },
        body,
        signal,
      });
      // An abort after the reader has left would otherwise be an unhandled error.
      response.body.on("error", () => undefined);
      const received = Object.fromEntries(
        Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
      );
      const decoder = response.statusCode === 204 ? undefined : DECODERS.get(received["content-encoding"] ?? "");
      const decoded: Readable = decoder ? pipeline(response.body, decoder(), () => undefined) : response.body;
      return { status: response.statusCode, headers: received, body: decoded };
    },

    async close() {
      await Promise.all(Object.values((await agents) ?? {}).map((agent) => agent.destroy()));
    },
  };
}
