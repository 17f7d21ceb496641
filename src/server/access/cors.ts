import { applyHeaders } from "../http/respond.js";
import type { Exchange } from "../parts.js";

const EXPOSED = [
  "Content-Disposition",
  "ETag",
  "Grpc-Message",
  "Grpc-Status",
  "Grpc-Status-Details-Bin",
  "Mcp-Session-Id",
  "RateLimit",
  "RateLimit-Policy",
  "Retry-After",
  "Worldmon-Error",
  "Worldmon-Sources",
  "WWW-Authenticate",
  "X-Cache-Tier",
  "X-Request-Id",
  // No cookie is ever used, so browsers honour the wildcard. The names serve those that predate it.
  "*",
].join(", ");
const HEADER_NAMES = /^[\w\-, ]{1,2000}$/;

/** Lets a page read the reply, be it an error, and its headers. */
export function shareWith(origin: string, { headers }: Exchange): void {
  headers.push("access-control-allow-origin", origin, "access-control-expose-headers", EXPOSED);
}

export function isPreflight({ request }: Exchange): boolean {
  return request.method === "OPTIONS" && !!request.headers.origin && !!request.headers["access-control-request-method"];
}

/** An allowed page may send any header, so no protocol or tracing library needs a list kept here. */
export function answerPreflight(exchange: Exchange): void {
  const asked = exchange.request.headers["access-control-request-headers"] ?? "";
  applyHeaders(exchange);
  exchange.response
    .writeHead(204, {
      "access-control-allow-methods": "GET, HEAD, POST, PUT, PATCH, DELETE",
      ...(HEADER_NAMES.test(asked) && { "access-control-allow-headers": asked }),
      "access-control-max-age": "7200",
      vary: "Origin, Access-Control-Request-Headers",
    })
    .end();
}
