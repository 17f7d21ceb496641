import type { AnyStream } from "../../feeds/stream.js";
import type { Streams } from "../../feeds/streams.js";
import { asFailure } from "../../upstream/failure.js";
import type { Checked } from "./finding.js";

export async function examineStream(stream: AnyStream, streams: Streams): Promise<Checked> {
  const { id, provider, needs } = stream;
  const startedAt = performance.now();
  try {
    const { dataAtMs } = await streams.probe(stream);
    return { id, provider, needs, result: "ok", read: 1, dataAtMs, tookMs: performance.now() - startedAt };
  } catch (error) {
    const { kind, message: cause, details } = asFailure(error);
    return { id, provider, needs, result: kind, cause, status: details.status, tookMs: performance.now() - startedAt };
  }
}
