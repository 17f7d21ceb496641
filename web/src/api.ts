import { type Client, createClient, WorldmonError } from "../../client/src/index.js";
import { apiKey, askForKey, keyEntered } from "./key.js";

export { apiKey };

/** Adds the key, asks for one when the server refuses, and revalidates with the ETag in place of trusting the cache. */
async function authorizedFetch(url: string, init: RequestInit = {}): Promise<Response> {
  for (;;) {
    await keyEntered();
    const key = apiKey();
    const headers = new Headers(init.headers);
    if (key) headers.set("x-api-key", key);
    const response = await fetch(url, { ...init, headers, cache: "no-cache" });
    if (response.status !== 401) return response;
    const { message } = (await response.clone().json()) as { message: string };
    if (key === apiKey()) askForKey(key ? message : "");
    await keyEntered();
    if (key === apiKey()) return response;
  }
}

// The page polls, so the client need not retry.
export const api: Client = createClient({
  baseUrl: new URL(".", location.href).href,
  fetch: authorizedFetch,
  retries: 0,
});

export async function fetchExport(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await authorizedFetch(url, { signal });
  if (response.ok) return response;
  const { error, message } = (await response.json()) as { error: WorldmonError["code"]; message: string };
  throw new WorldmonError(error, message, { status: response.status });
}

/** The first records of an NDJSON export, and the last line read. One request does the work of a hundred pages. */
export async function readExport<Record>(
  url: string,
  most: number,
  signal: AbortSignal,
): Promise<{ records: Record[]; isWhole: boolean; sources: string }> {
  const { body } = await fetchExport(url, signal);
  const reader = (body as ReadableStream<BufferSource>).pipeThrough(new TextDecoderStream()).getReader();
  const records: (Record & { _last: boolean; _sources: string })[] = [];
  for (let rest = ""; records.length < most; ) {
    const { done, value } = await reader.read();
    if (done) break;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.slice(0, most - records.length)) {
      if (!line.startsWith("{")) throw new WorldmonError("upstream_unavailable", line);
      records.push(JSON.parse(line));
    }
  }
  void reader.cancel();
  return { records, isWhole: records.at(-1)?._last ?? true, sources: records.at(-1)?._sources ?? "" };
}
