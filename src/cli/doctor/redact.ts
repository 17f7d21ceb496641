import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { charsetOf } from "../../upstream/reply.js";
import type { Secrets } from "../../upstream/secrets.js";

type Redact = (text: string) => string;

interface Content {
  body: Buffer;
  contentType: string;
}

const SECRET_PARAMETER = /token|secret|signature|credential|password|api_?key|^key$|^sig$/i;
const GRANTED_TOKEN = /\b\w*_token"?\s*[:=]\s*"?([^"&\s,}]{8,})/g;
/** Longer than any key or token that a reply could stop in the middle of. */
const TAIL_LENGTH = 4096;

/** Also removes what no setting knows of, such as the signature of a link that a provider redirected to. */
export function redactedUrl(given: URL, redact: Redact): string {
  const url = new URL(given);
  url.username = "";
  url.password = "";
  const search = url.search.replace(/([?&])([^=&]*)=[^&]+/g, (pair, before: string, name: string) =>
    SECRET_PARAMETER.test(name) ? `${before}${name}=KEY` : pair,
  );
  return redact(url.origin + url.pathname + search);
}

/** An OAuth grant holds refresh and identity tokens too, which the client never reads and so does not know. */
export function learnTokens(grant: Buffer, secrets: Secrets): void {
  for (const [, token] of legacyHookDecode(grant).matchAll(GRANTED_TOKEN)) if (token) secrets.add(token);
}

/** A body with nothing to remove keeps its bytes, so an archive can still be replayed. Any other is saved as UTF-8. */
export function redactedBody({ body, contentType }: Content, isWhole: boolean, redact: Redact): Content {
  const text = legacyHookDecode(body, charsetOf(contentType));
  let clean = redact(text);
  if (!isWhole) {
    // Half a secret matches nothing, so the last word goes.
    const tail = clean.slice(-TAIL_LENGTH);
    clean = clean.slice(0, clean.length - (tail.split(/[\s"<>]/).at(-1)?.length ?? 0));
  }
  if (clean === text) return { body, contentType };
  return { body: Buffer.from(clean), contentType: contentType.replace(/charset=[^;]*/i, "charset=utf-8") };
}
