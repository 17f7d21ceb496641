import type { z } from "zod";
import { decodeText } from "../base/decode.js";
import { Failure } from "./failure.js";

/** A provider's answer. Its body can be read once, by any one of these means. */
export class Reply {
  constructor(
    readonly status: number,
    readonly headers: Readonly<Record<string, string | undefined>>,
    /** Time to the headers, not counting the wait for a turn. */
    readonly latencyMs: number,
    readonly chunks: AsyncIterable<Uint8Array>,
  ) {}

  async bytes(): Promise<Buffer> {
    const parts: Uint8Array[] = [];
    for await (const chunk of this.chunks) parts.push(chunk);
    return Buffer.concat(parts);
  }

  async text(): Promise<string> {
    return decodeText(await this.bytes());
  }

  async json<Value>(schema: z.ZodType<Value>): Promise<Value> {
    return schema.parse(parseJson(await this.text()));
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Failure(
      "unreadable",
      /^\s*</.test(text) ? "answered with a web page, not JSON" : "answered with broken JSON",
    );
  }
}
