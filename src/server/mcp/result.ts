import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Fields } from "../../api/fields.js";
import type { ApiError } from "../../base/errors.js";

interface Remarks {
  readonly notes: readonly string[];
  /** The arguments that continue from this page. */
  readonly next?: Fields | undefined;
  readonly isError?: boolean;
}

/** A host shows its model either the text or the structured form, so each holds the notes too. */
export function resultOf(reply: Fields, { notes, next, isError = false }: Remarks): CallToolResult {
  return {
    content: [JSON.stringify(reply), ...notes].map((text) => ({ type: "text", text })),
    structuredContent: { ...reply, ...(notes.length > 0 && { _notes: notes }), ...(next && { _next: next }) },
    isError,
  };
}

/** A refusal is a result too, so that the model reads the cause and can correct its call. */
export function refusalOf({ code, message, retryAfterMs }: ApiError): CallToolResult {
  const seconds = retryAfterMs ? Math.ceil(retryAfterMs / 1000) : undefined;
  return {
    content: [{ type: "text", text: `${code}: ${message}${seconds ? ` Try again in ${seconds} s.` : ""}` }],
    structuredContent: { error: code, message, ...(seconds && { retry_after_seconds: seconds }) },
    isError: true,
  };
}
