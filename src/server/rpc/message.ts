// The Connect library builds a request before any code of ours sees it. So we read and check it, and hand over the result.

import { brotliDecompressSync, gunzipSync } from "node:zlib";
import type { DescMessage } from "@bufbuild/protobuf";
import { encodeEnvelope, type UniversalServerRequest } from "@connectrpc/connect/protocol";
import { checkJsonSize, checkProtobufSize, sizeLimitsOf } from "../../api/request-size.js";
import { invalid, messageOf } from "../../base/errors.js";
import { type Body, tooLarge } from "../http/body.js";

export const ENVELOPE_BYTES = 5;
const COMPRESSED_FLAG = 1;
const DECOMPRESSORS = new Map([
  ["gzip", gunzipSync],
  ["br", brotliDecompressSync],
]);

/** The one message of a unary call, wherever its protocol puts it: in the query, the body, or an envelope in the body. */
export class RpcMessage {
  readonly #url: URL;
  readonly #isEnveloped: boolean;
  readonly #isJson: boolean;
  readonly #encoding: string;

  constructor(private readonly request: UniversalServerRequest) {
    const { method, header, url } = request;
    this.#url = new URL(url);
    const query = this.#url.searchParams;
    const type = (method === "GET" ? query.get("encoding") : header.get("content-type")) ?? "";
    this.#isEnveloped = method !== "GET" && /^application\/grpc/i.test(type);
    this.#isJson = /json/i.test(type);
    const encodingHeader = this.#isEnveloped ? "grpc-encoding" : "content-encoding";
    this.#encoding = (method === "GET" ? query.get("compression") : header.get(encodingHeader)) ?? "identity";
  }

  /** The request with its message decompressed, once that is known to be within the limits. */
  async checked(body: Body, input: DescMessage, maxBytes: number): Promise<UniversalServerRequest> {
    const { sent, isCompressed } = this.#extract(body.bytes);
    const check = (): Uint8Array => {
      const bytes = isCompressed ? this.#decompress(sent, maxBytes) : sent;
      if (bytes.length > maxBytes) throw tooLarge(maxBytes);
      if (this.#isJson) checkJsonSize(bytes, sizeLimitsOf(input));
      else checkProtobufSize(bytes, input);
      if (isCompressed) body.hold(bytes.length);
      return bytes;
    };
    return this.#carrying(await body.decode(check, { isCompressed }));
  }

  /** The request with an empty message, so that a refusal can go out in the caller's own protocol. */
  emptied(): UniversalServerRequest {
    return this.#carrying(Buffer.from(this.#isJson ? "{}" : ""));
  }

  #extract(body: Buffer): { sent: Buffer; isCompressed: boolean } {
    if (this.#isEnveloped) {
      if (body.length < ENVELOPE_BYTES || body.readUInt32BE(1) !== body.length - ENVELOPE_BYTES)
        throw invalid("The body must hold exactly one whole message.");
      return { sent: body.subarray(ENVELOPE_BYTES), isCompressed: (body.readUInt8(0) & COMPRESSED_FLAG) !== 0 };
    }
    const query = this.#url.searchParams;
    const sent =
      this.request.method === "GET"
        ? Buffer.from(query.get("message") ?? "", query.get("base64") === "1" ? "base64" : "utf8")
        : body;
    return { sent, isCompressed: sent.length > 0 && this.#encoding !== "identity" };
  }

  /** Synchronous, so that only one message is being inflated at a time. */
  #decompress(sent: Buffer, maxBytes: number): Buffer {
    const decompress = DECOMPRESSORS.get(this.#encoding);
    if (!decompress) throw invalid("The message is compressed, so its encoding must be given as gzip or br.");
    try {
      return decompress(sent, { maxOutputLength: maxBytes });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(maxBytes);
      throw invalid(`The message is not valid ${this.#encoding}: ${messageOf(error)}.`);
    }
  }

  #carrying(message: Uint8Array): UniversalServerRequest {
    const { request } = this;
    const url = new URL(this.#url);
    // An encoding that we do not know stays, for the library to refuse as the protocol says.
    if (DECOMPRESSORS.has(this.#encoding)) {
      request.header.delete("content-encoding");
      url.searchParams.delete("compression");
    }
    request.header.delete("content-length");
    if (request.method === "GET") {
      url.searchParams.set("base64", "1");
      url.searchParams.set("message", Buffer.from(message).toString("base64url"));
    }
    return { ...request, url: url.href, body: only(this.#isEnveloped ? encodeEnvelope(0, message) : message) };
  }
}

async function* only(bytes: Uint8Array): AsyncIterable<Uint8Array> {
  yield bytes;
}
