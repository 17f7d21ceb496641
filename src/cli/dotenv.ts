// Node's own reader skips a line that it cannot read, or joins it to the next. A key or a limit must not be lost so.
import { decodeText } from "../base/decode.js";
import { UsageError } from "../base/errors.js";
import type { Environment } from "../base/settings.js";

const ASSIGNMENT = /^(?:(?:export|set)\s+)?([A-Za-z_][\w.-]*)\s*=(.*)$/;
// With those that word processors put in.
const QUOTES: Readonly<Record<string, string>> = { '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’" };
const INVISIBLE = /[\u200B-\u200D\u2060\uFEFF]/g;

/** Reads a .env file. `${NAME}` is taken from `outer` or an earlier line. No message shows a value. */
export function parseDotEnv(bytes: Buffer, outer: Environment): Record<string, string> {
  const lines = decodeText(bytes)
    .replace(INVISIBLE, "")
    .split(/\r*\n|\r/);
  const values: Record<string, string> = {};
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]?.trim() ?? "";
    if (!line || line.startsWith("#")) continue;
    const where = `.env, line ${at + 1}`;
    const [, name, rest = ""] = ASSIGNMENT.exec(line) ?? [];
    if (!name) throw new UsageError(`${where}: write NAME=value, or start a comment with #.`);

    let value = rest.trimStart();
    const closing = QUOTES[value.charAt(0)];
    if (closing) {
      const quoted = new RegExp(`^.(.*?)${closing}\\s*(#[^\n]*)?$`, "s");
      // Only another program's value can span lines. One of ours that seems to has swallowed the settings below it.
      while (
        !quoted.test(value) &&
        at + 1 < lines.length &&
        !/^\s*(export\s+)?[A-Z][A-Z\d]*_[A-Z\d_]+\s*=/.test(lines[at + 1] ?? "")
      )
        value += `\n${lines[++at]}`;
      const inner = quoted.exec(value)?.[1];
      if (inner === undefined)
        throw new UsageError(`${where}: the quote after ${name}= is not closed at the value's end.`);
      value = closing === '"' ? inner.replace(/\\(["\\])/g, "$1") : inner;
    } else value = rest.replace(/\s#.*/, "").trim();

    if (closing !== "'") {
      value = value.replace(/\$\{(\w+)(?::?-([^}]*))?\}/g, (_, other: string, fallback?: string) => {
        const found = outer[other] || values[other] || fallback;
        if (found !== undefined) return found;
        throw new UsageError(`${where}: ${name} uses a variable that is not set. Single quotes keep text as it is.`);
      });
    }
    if (value.includes("\uFFFD")) throw new UsageError(`${where}: ${name} is not UTF-8. Save the file as UTF-8.`);
    // An empty value is unset, so a blank left from the example does not undo a line above it.
    if (value) values[name] = value;
  }
  return values;
}
