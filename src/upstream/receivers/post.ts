import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import type { Clock } from "../../base/clock.js";
import type { Settings } from "../../base/settings.js";
import { SECOND_MS } from "../../base/time.js";
import { VERSION } from "../../base/version.js";
import { retryAfterMsOf } from "../retry-after.js";
import { allowedHosts, isAllowed, whyUrlIsRefused } from "./address.js";
import { type Outcome, unreachable } from "./outcome.js";
import { checkedAddresses, PrivateAddressError, type Resolve, systemResolve } from "./resolve.js";

export interface Post {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** JSON. */
  readonly body: string;
}

export interface PostParts {
  readonly settings: Settings;
  readonly clock: Clock;
  readonly resolve?: Resolve;
}

/** One request on a connection of its own, never through a proxy, which would resolve the name again. */
export async function post(
  { url: text, headers, body }: Post,
  parts: PostParts,
  signal: AbortSignal,
): Promise<Outcome> {
  const { settings, clock, resolve = systemResolve } = parts;
  const allowed = settings.get(allowedHosts);
  const refusal = whyUrlIsRefused(text, allowed);
  if (refusal) return { result: "refused", cause: `the URL ${refusal}` };
  const url = new URL(text);

  // The socket gets its addresses from the check itself, so the name cannot change in between.
  const lookup: LookupFunction = (host, _, found) =>
    void checkedAddresses(host, isAllowed(url, allowed), resolve).then(
      (addresses) =>
        found(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
      (error: Error) => found(error, []),
    );
  const options = {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": `worldmon/${VERSION}`, ...headers },
    agent: false,
    lookup,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: 2 * SECOND_MS,
    signal,
  };
  return new Promise((done) => {
    (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options)
      .on("response", (response) => {
        done(outcomeOf(response.statusCode ?? 0, retryAfterMsOf(response.headers["retry-after"], clock.now())));
        response.destroy();
      })
      .on("error", (error) =>
        done(
          error instanceof PrivateAddressError
            ? { result: "refused", cause: error.message }
            : unreachable("the connection failed", error),
        ),
      )
      // A switch of protocol ends the request with neither a response nor an error.
      .on("close", () => done({ result: "unreachable", cause: "the connection closed with no answer" }))
      .end(body);
  });
}

function outcomeOf(status: number, retryAfterMs: number | undefined): Outcome {
  if (status >= 200 && status < 300) return { result: "delivered", status };
  const hint = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
  const cause = `the receiver answered ${status}${hint}`;
  return { result: "rejected", cause, status, retryAfterMs, isFinal: status === 410 };
}
