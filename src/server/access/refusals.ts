import type { IncomingMessage } from "node:http";
import { Throttle } from "../../base/throttle.js";
import type { Exchange } from "../parts.js";
import { Slots } from "./slots.js";

/** Each holds up to 128 KiB while it waits to be read. */
const MAX_UNWANTED_BODIES = 128;

const refusals = new Throttle();
const dropping = new Throttle();
const unwantedBodies = new Slots(MAX_UNWANTED_BODIES);

/** Resolves when a refusal may go out. No limit counts refused requests, so it is this wait that bounds their cost. */
export async function turnToRefuse({ request, response }: Pick<Exchange, "request" | "response">): Promise<void> {
  // Node takes the socket from a request whose body was left half read.
  if (request.socket?.destroyed !== false) return;
  const address = request.socket.remoteAddress ?? "";
  if (request.httpVersion === "1.1" && !request.complete) {
    // Closing is the last resort, as a client that is still sending can lose the reply.
    response.shouldKeepAlive = dropBody(request, address);
    if (!response.shouldKeepAlive) return;
  }
  await refusals.wait(address);
}

/** Reads the rest of the body in turns, unless the address has its share of such bodies already. */
function dropBody(request: IncomingMessage, address: string): boolean {
  const release = unwantedBodies.take(address);
  if (!release) return false;
  const { socket } = request;
  socket.once("close", release);
  request.on("data", () => void dropping.pause(request, address));
  request.once("end", () => {
    socket.off("close", release);
    release();
  });
  return true;
}
