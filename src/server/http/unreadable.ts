import { maxHeaderSize, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { ApiError, invalid } from "../../base/errors.js";

const TOO_LONG = invalid(
  `The URL and headers must together be at most ${maxHeaderSize / 1024} KiB. Send a larger request, such as a detailed geometry, by Connect or gRPC.`,
);
const TOO_SLOW = new ApiError("request_timeout", "The request took too long to arrive.");
const MALFORMED = invalid("The request is not valid HTTP.");

/** Answers a request that Node could not read. Its own answer has no body, and so does not name the cause. */
export function refuseUnreadable({ code }: NodeJS.ErrnoException, socket: Duplex): void {
  // As Node does, write nothing into a response that has begun.
  const isAnswering = (socket as { _httpMessage?: { headersSent: boolean } })._httpMessage?.headersSent;
  if (socket.writable && !isAnswering) {
    const error =
      code === "HPE_HEADER_OVERFLOW" ? TOO_LONG : code === "ERR_HTTP_REQUEST_TIMEOUT" ? TOO_SLOW : MALFORMED;
    const body = JSON.stringify({ error: error.code, message: error.message });
    const headers = `connection: close\r\ncontent-type: application/json\r\ncontent-length: ${body.length}`;
    socket.write(`HTTP/1.1 ${error.status} ${STATUS_CODES[error.status]}\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}
