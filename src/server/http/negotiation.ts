import { FORMATS, type Format } from "../../api/exports/formats.js";
import { invalid, quoted } from "../../base/errors.js";
import type { Exchange } from "../parts.js";

export type Wanted = "json" | "events" | Format;

const BY_MEDIA_TYPE = new Map<string, Wanted>([
  ["application/json", "json"],
  ["*/*", "json"],
  ["text/event-stream", "events"],
  ...Object.entries(FORMATS).map(([format, { mediaType }]) => [mediaType, format as Format] as const),
]);

/** The form that a reply should take: `_format` if it is given, else the Accept header's favourite, else JSON. */
export function wantedBy({ request, query }: Exchange): Wanted {
  const format = query.includes("_format=") && new URLSearchParams(query).get("_format")?.trim().toLowerCase();
  if (format) {
    if (format === "json" || Object.hasOwn(FORMATS, format)) return format as Wanted;
    throw invalid(`_format must be one of json, ${Object.keys(FORMATS).join(", ")}, not ${quoted(format)}.`);
  }
  const { accept = "*/*" } = request.headers;
  return BY_MEDIA_TYPE.get(accept) ?? favouriteOf(accept);
}

function favouriteOf(accept: string): Wanted {
  let best: { wanted: Wanted; weight: number } = { wanted: "json", weight: 0 };
  for (const range of accept.toLowerCase().replaceAll(" ", "").split(",")) {
    const [mediaType = ""] = range.split(";");
    const wanted = BY_MEDIA_TYPE.get(mediaType);
    // At equal quality a named type beats the wildcard.
    const weight = Number(/;q=([\d.]+)/.exec(range)?.[1] ?? 1) - (mediaType === "*/*" ? 0.0001 : 0);
    if (wanted && weight > best.weight) best = { wanted, weight };
  }
  return best.wanted;
}
