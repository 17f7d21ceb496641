import { Throttle } from "../../base/throttle.js";
import type { Exchange } from "../parts.js";

const refusals = new Throttle();
const unwantedBodies = new Throttle();

/** Resolves when a refusal may go out. No limit counts refused requests, so it is this wait that bounds their cost. */
export function turnToRefuse({ request, response }: Pick<Exchange, "request" | "response">): Promise<void> {
  // Node takes the socket from a request whose body was left half read.
  const address = request.socket?.remoteAddress;
  if (request.httpVersion === "1.1" && !request.complete) {
    // A client that is still sending would lose the reply if we closed, so the rest is read and dropped.
    response.shouldKeepAlive = true;
    request.on("data", () => void unwantedBodies.pause(request, address));
  }
  return refusals.wait(address);
}
