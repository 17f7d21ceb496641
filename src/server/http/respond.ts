import type { OutgoingHttpHeaders } from "node:http";
import { promisify } from "node:util";
import { brotliCompress, constants, crc32, gzip } from "node:zlib";
import { Octets } from "../../api/json/octets.js";
import type { ApiError } from "../../base/errors.js";
import type { Exchange } from "../parts.js";
import { type Coding, codingFor } from "./negotiation.js";

export const JSON_TYPE = "application/json; charset=utf-8";
const COMPRESS_FROM_BYTES = 1024;

const COMPRESSORS = {
  br: (bytes: Buffer) => promisify(brotliCompress)(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } }),
  gzip: (bytes: Buffer) => promisify(gzip)(bytes, { level: 5 }),
};

/** A finished 200 reply, which can be sent many times. It keeps its ETag and its compressed forms. */
export class Representation {
  readonly #compressed: Partial<Record<Coding, Promise<Buffer>>> = {};
  readonly #headers: OutgoingHttpHeaders;
  readonly #headerList: string[];
  readonly #tag: string;
  readonly length: number;
  #body: Buffer | Octets;
  #wasSent = false;

  constructor(body: Buffer | Octets, headers: OutgoingHttpHeaders) {
    const [length, checksum] = body instanceof Octets ? [body.text.length, body.checksum] : [body.length, crc32(body)];
    this.#body = body;
    this.length = length;
    this.#tag = `"${length.toString(36)}-${(checksum >>> 0).toString(36)}"`;
    this.#headers = {
      "content-type": JSON_TYPE,
      "x-content-type-options": "nosniff",
      vary: "Accept, Accept-Encoding, Origin",
      etag: `W/${this.#tag}`,
      "content-length": length,
      ...headers,
    };
    this.#headerList = listOf(this.#headers);
  }

  /** Headers go as one list where they can, which Node writes much faster than those set one by one. */
  send({ request, response, headers }: Exchange): void | Promise<void> {
    const isRead = request.method === "GET" || request.method === "HEAD";
    if (isRead && request.headers["if-none-match"]?.includes(this.#tag)) {
      response.writeHead(304, this.#headerList.concat(headers)).end();
      return;
    }
    const coding =
      this.length < COMPRESS_FROM_BYTES ? undefined : codingFor(request.headers["accept-encoding"]?.toString() ?? "");
    if (!coding) {
      response.writeHead(200, this.#headerList.concat(headers));
      // A string is copied each time that it is sent, so a reply that is asked for again gets a Buffer.
      if (this.#body instanceof Octets && !this.#wasSent) response.end(this.#body.text, "latin1");
      else response.end(this.#bytes());
      this.#wasSent = true;
      return;
    }
    this.#compressed[coding] ??= COMPRESSORS[coding](this.#bytes());
    return this.#compressed[coding].then((bytes) => {
      const own = listOf({ ...this.#headers, "content-encoding": coding, "content-length": bytes.length });
      response.writeHead(200, own.concat(headers)).end(bytes);
    });
  }

  #bytes(): Buffer {
    if (this.#body instanceof Octets) this.#body = this.#body.toBuffer();
    return this.#body;
  }
}

function listOf(headers: OutgoingHttpHeaders): string[] {
  const list: string[] = [];
  for (const name in headers) if (headers[name] !== undefined) list.push(name, String(headers[name]));
  return list;
}

/** Moves the collected headers onto the response, for a handler that writes its own head. */
export function applyHeaders({ response, headers }: Exchange): void {
  for (let at = 0; at < headers.length; at += 2) response.setHeader(headers[at] as string, headers[at + 1] as string);
  headers.length = 0;
  if (!response.hasHeader("vary")) response.setHeader("vary", "Origin");
}

export function sendJson({ response }: Exchange, status: number, value: unknown): void {
  const bytes = Buffer.from(JSON.stringify(value));
  response
    .writeHead(status, {
      "content-type": JSON_TYPE,
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
      "content-length": bytes.length,
    })
    .end(bytes);
}

export function sendError(exchange: Exchange, { status, code, message, retryAfterMs, headers }: ApiError): void {
  const { request, response } = exchange;
  // Part of a reply has gone out. Breaking the connection keeps it from passing for a whole one.
  if (response.headersSent) return void response.destroy();
  exchange.headers.push(...headers);
  applyHeaders(exchange);
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  if (retryAfterMs) response.setHeader("retry-after", Math.ceil(retryAfterMs / 1000));
  if (status === 408 && request.httpVersionMajor === 1) response.setHeader("connection", "close");
  sendJson(exchange, status, { error: code, message });
}
