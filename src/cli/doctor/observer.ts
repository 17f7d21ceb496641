import { AsyncLocalStorage } from "node:async_hooks";
import type { Transport } from "../../upstream/transport.js";

/** What a failure's message does not say about the last call. */
export interface Observed {
  /** It went to the operator's own server. */
  isDirect?: boolean;
  /** An adapter can accept an error status, and then fail on its body. */
  lastStatus?: number;
  isWebPage?: boolean;
  /** Cloudflare marked the reply as a bot challenge. */
  isChallenge?: boolean;
}

/** A transport is not told which feed is asking. */
const current = new AsyncLocalStorage<Observed>();

export function observing(transport: Transport): Transport {
  return {
    close: () => transport.close(),
    async send(request) {
      const observed = current.getStore() ?? {};
      observed.isDirect = request.direct;
      const reply = await transport.send(request);
      observed.lastStatus = reply.status;
      observed.isWebPage = /html/i.test(reply.headers["content-type"] ?? "");
      observed.isChallenge = reply.headers["cf-mitigated"] === "challenge";
      return reply;
    },
  };
}

/** Adds what an `observing` transport saw during `work` to its result. */
export async function withObserved<Result>(work: () => Promise<Result>): Promise<Result & Observed> {
  const observed: Observed = {};
  return { ...(await current.run(observed, work)), ...observed };
}
