import type { IncomingMessage } from "node:http";
import { ApiError, messageOf } from "../../base/errors.js";

export const MAX_BODY_BYTES = 2 ** 20;
const MAX_DEPTH = 32;

/** Reads a JSON body within limits of size, time and depth. */
export async function readJsonBody(request: IncomingMessage, withinMs: number): Promise<unknown> {
  // Requiring this type also makes a browser ask before another site's page can post here.
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new ApiError("unsupported_media_type", "Send the body with Content-Type: application/json.");
  }
  if ((request.headers["content-encoding"] ?? "identity") !== "identity") {
    throw new ApiError("unsupported_media_type", "Send the body without a Content-Encoding.");
  }
  return parseJsonBody(await readBytes(request, withinMs));
}

export function parseJsonBody(bytes: Uint8Array): unknown {
  if (depthOf(bytes) > MAX_DEPTH)
    throw new ApiError("invalid_json", `The body is nested deeper than ${MAX_DEPTH} levels.`);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw new ApiError("invalid_json", `The body is not JSON in UTF-8: ${messageOf(error).slice(0, 160)}`);
  }
}

function readBytes(request: IncomingMessage, withinMs: number): Promise<Buffer> {
  const tooLarge = new ApiError("payload_too_large", `The body is larger than ${MAX_BODY_BYTES} bytes.`);
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) return Promise.reject(tooLarge);
  let timer: NodeJS.Timeout;
  return new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    timer = setTimeout(
      () => reject(new ApiError("request_timeout", `The body took more than ${withinMs / 1000} s to arrive.`)),
      withinMs,
    );
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) reject(tooLarge);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () => reject(new ApiError("invalid_json", "The body was cut off.")));
  }).finally(() => clearTimeout(timer));
}

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

function depthOf(bytes: Uint8Array): number {
  let deepest = 0;
  for (let at = 0, depth = 0, inText = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inText = !inText;
    else if (inText) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) deepest = Math.max(deepest, ++depth);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
  }
  return deepest;
}
