import Negotiator from "negotiator";
import { FORMATS, type Format } from "../../api/exports/formats.js";
import { invalid, quoted } from "../../base/errors.js";
import type { Exchange } from "../parts.js";

export type ReplyFormat = "json" | "events" | Format;
export type Coding = "br" | "gzip";

// In order of preference, which decides what a wildcard gets.
const BY_MEDIA_TYPE = new Map<string, ReplyFormat>([
  ["application/json", "json"],
  ...Object.entries(FORMATS).map(([format, { mediaType }]) => [mediaType, format as Format] as const),
  ["text/event-stream", "events"],
]);
const CODINGS = ["br", "gzip", "identity"];

/** `_format` if it is given, else the Accept header's choice, else JSON. */
export function formatOf({ request, query }: Exchange): ReplyFormat {
  const format = query.includes("_format=") && new URLSearchParams(query).get("_format")?.trim().toLowerCase();
  if (!format) return formatForAccept(request.headers.accept ?? "");
  if (format === "json" || Object.hasOwn(FORMATS, format)) return format as ReplyFormat;
  throw invalid(`_format must be one of json, ${Object.keys(FORMATS).join(", ")}, not ${quoted(format)}.`);
}

const formatForAccept = memoized((header): ReplyFormat => {
  // A parameter such as `charset` would otherwise have to match too.
  const accept = header.replace(/;(?!\s*q=)[^;,]*/gi, "");
  return (
    BY_MEDIA_TYPE.get(new Negotiator({ headers: { accept } }).mediaType([...BY_MEDIA_TYPE.keys()]) ?? "") ?? "json"
  );
});

/** The best compression that an Accept-Encoding header allows. */
export const codingFor: (header: string) => Coding | undefined = memoized((header) => {
  // Its published types lack `preferred`, which breaks ties by our order and not the header's.
  const negotiator: { encoding(available: string[], options: { preferred: string[] }): string | undefined } =
    new Negotiator({ headers: { "accept-encoding": header } });
  const coding = negotiator.encoding(CODINGS, { preferred: CODINGS });
  return coding === "identity" ? undefined : (coding as Coding | undefined);
});

/** Clients send few different headers, so each is parsed once. */
function memoized<Value>(parse: (header: string) => Value): (header: string) => Value {
  const values = new Map<string, Value>();
  return (header) => {
    if (!values.has(header)) {
      if (values.size >= 64) values.clear();
      values.set(header, parse(header));
    }
    return values.get(header) as Value;
  };
}
