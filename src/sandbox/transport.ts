import { Readable } from "node:stream";
import type { Clock } from "../base/clock.js";
import type { Transport } from "../upstream/transport.js";
import { type Sample, type SampleReply, type SampleRequest, text } from "./sample.js";

export function answerFrom(samples: readonly Sample[], request: SampleRequest): SampleReply {
  for (const sample of samples) {
    const reply = sample.hosts.includes(request.url.host) ? sample.answer(request) : undefined;
    if (reply) return reply;
  }
  return text("The sandbox has no sample at this address.", "text/plain", 404);
}

/** Replaces the network, so the sandbox runs the real adapters and opens no socket. */
export function sandboxTransport(samples: readonly Sample[], clock: Clock): Transport {
  return {
    async send({ url, method, headers, body = "" }) {
      const reply = answerFrom(samples, { url, method, headers, body, nowMs: clock.now() });
      return {
        status: reply.status ?? 200,
        headers: reply.headers ?? {},
        body: Readable.from([Buffer.from(reply.body)]),
      };
    },
    close: async () => undefined,
  };
}
