import { once } from "node:events";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { httpUrlSchema, type Setting, type Settings } from "../base/settings.js";
import { Agents } from "./agents.js";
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

export function networkTransport(settings: Settings): Transport {
  const agents = new Agents(settings);
  return {
    async send({ url, method, headers, body, direct, deadlineMs, signal }) {
      const target = direct ? url : throughGateway(url, settings);
      const agent = await agents.for(target, deadlineMs);
      const sent = agent.request({
        origin: target.origin,
        path: target.pathname + target.search,
        method,
        headers: { "accept-encoding": "gzip, br", ...headers },
        body,
        signal,
      });
      // undici does not notice an abort until it has connected.
      const response = await Promise.race([sent, rejectOnAbort(signal)]);
      // An abort after the reader has left would otherwise be an unhandled error.
      response.body.on("error", () => undefined);
      const received = Object.fromEntries(
        Object.entries(response.headers).map(([name, value]) => [name, String(value)]),
      );
      const decoder = response.statusCode === 204 ? undefined : DECODERS.get(received["content-encoding"] ?? "");
      const decoded: Readable = decoder ? pipeline(response.body, decoder(), () => undefined) : response.body;
      return { status: response.statusCode, headers: received, body: decoded };
    },

    close: () => agents.close(),
  };
}

async function rejectOnAbort(signal: AbortSignal): Promise<never> {
  if (!signal.aborted) await once(signal, "abort");
  throw signal.reason;
}
