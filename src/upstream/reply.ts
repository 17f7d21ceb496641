import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import type { z } from "zod";
import { Failure } from "./failure.js";
import { parseJsonInSlices } from "./sliced-json.js";

/** A provider's answer. Its body can be read once, by any one of these means. */
export class Reply {
  constructor(
    readonly status: number,
    readonly headers: Readonly<Record<string, string | undefined>>,
    /** Time to the headers, not counting the wait in the queue. */
    readonly latencyMs: number,
    readonly chunks: AsyncIterable<Uint8Array>,
  ) {}

  async bytes(): Promise<Buffer> {
    const parts: Uint8Array[] = [];
    for await (const chunk of this.chunks) parts.push(chunk);
    return Buffer.concat(parts);
  }

  async text(): Promise<string> {
    return legacyHookDecode(await this.bytes(), charsetOf(this.headers["content-type"]));
  }

  async json<Value>(schema: z.ZodType<Value>): Promise<Value> {
    return schema.parse(await parseJson(await this.text()));
  }
}

export function charsetOf(contentType = ""): string | undefined {
  return /;\s*charset="?([\w.:-]+)/i.exec(contentType)?.[1];
}

export async function parseJson(text: string): Promise<unknown> {
  try {
    return await parseJsonInSlices(text);
  } catch {
    throw new Failure(
      "unreadable",
      /^\s*</.test(text) ? "answered with a web page, not JSON" : "answered with broken JSON",
    );
  }
}
