import { pipeline } from "node:stream/promises";

// Control characters, but for line ends and tabs, and the marks that reorder text.
const ACTIVE = /[^\P{Cc}\n\r\t]|\r(?!\n)|[\u202a-\u202e\u2066-\u2069]/gu;

/** Escapes terminal control characters in a provider's text. It uses JSON escapes, so JSON output stays valid. */
export function escapeControls(text: string): string {
  return text.replace(ACTIVE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Writes to standard output with backpressure. A closed pipe, as with `head`, is not an error. */
export async function print(chunks: Iterable<string> | AsyncIterable<string | Uint8Array>): Promise<void> {
  const shown = async function* (): AsyncGenerator<string | Uint8Array> {
    for await (const chunk of chunks)
      yield process.stdout.isTTY && typeof chunk === "string" ? escapeControls(chunk) : chunk;
  };
  await pipeline(shown, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}
