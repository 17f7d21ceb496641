import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { answerFromSamples } from "./samples.js";

/**
 * Stands in for every provider, on loopback, behind WORLDMON_UPSTREAM_URL. Until told otherwise it answers with the
 * sandbox's invented samples.
 */
export async function startGateway(clock) {
  let rules = [];
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const request = {
      url: new URL(`https:/${incoming.url}`),
      method: incoming.method,
      headers: incoming.headers,
      body,
      nowMs: clock.now(),
    };
    requests.push(request);
    const answers = [
      ...rules.filter(({ match }) => matches(match, request)).map(({ answer }) => answer),
      answerFromSamples,
    ];
    for (const answer of answers) {
      const reply = typeof answer === "function" ? await answer(request, response) : answer;
      if (reply === HANDLED) return;
      if (reply) return response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    server,
    /** All that was asked, as `{ url, method, headers, body }` with the provider's own address. */
    requests,
    requestsTo: (match) => requests.filter((request) => matches(match, request)),
    /**
     * `match` is a part of the address, a pattern or a test. `answer` is `{ status, headers, body }`, or a function of
     * request and raw response that gives one, HANDLED, or undefined to pass. The latest rule goes first.
     */
    answer(match, answer) {
      rules.unshift({ match, answer });
    },
    fail(match, status = 500) {
      rules.unshift({ match, answer: { status, body: "failed on purpose" } });
    },
    failAllWith(status) {
      this.fail("", status);
    },
    /** Back to the samples. */
    reset() {
      rules = [];
    },
    async close() {
      server.close().closeAllConnections();
    },
  };
}

/** An answer returns this when it has taken over the raw response. */
export const HANDLED = Symbol("handled");

function matches(match, request) {
  if (typeof match === "function") return match(request);
  return typeof match === "string" ? request.url.href.includes(match) : match.test(request.url.href);
}
