// dotenv skips a line that it cannot read. It is given one entry at a time, so that no key or limit is lost that way.
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { parse } from "dotenv";
import { UsageError } from "../base/errors.js";
import type { Environment } from "../base/settings.js";

const ENTRY_START = /^(?:export\s+)?([A-Za-z_][\w.-]*)\s*=\s*(["'`])?/;
const SETTING_START = /^(export\s+)?[A-Z][A-Z\d]*_[A-Z\d_]+\s*=/;

/** Reads a .env file. `${NAME}` is taken from `outer` or an earlier line. No message shows a value. */
export function parseDotEnv(bytes: Buffer, outer: Environment): Record<string, string> {
  const lines = legacyHookDecode(bytes)
    .split(/\r*\n|\r/)
    .map(normalize);
  const values: Record<string, string> = {};
  for (let at = 0; at < lines.length; at++) {
    let entry = lines[at] ?? "";
    if (!entry || entry.startsWith("#")) continue;
    const where = `.env, line ${at + 1}`;
    const [, name, quote] = ENTRY_START.exec(entry) ?? [];
    if (!name) throw new UsageError(`${where}: write NAME=value, or start a comment with #. Save the file as UTF-8.`);

    // dotenv leaves an unclosed quote in the value. The value may go on below, but not over another setting.
    while (quote && readValue(entry, name, quote).startsWith(quote)) {
      const next = lines[++at];
      if (next === undefined || SETTING_START.test(next))
        throw new UsageError(`${where}: the quote after ${name}= is not closed at the value's end.`);
      entry += `\n${next}`;
    }
    let value = readValue(entry, name, quote);
    if (quote === '"') value = value.replace(/\\(["\\])/g, "$1");
    if (quote !== "'") {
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

/** Removes what comes with pasted text: zero-width characters, cmd.exe's `set` and curly quotes. */
function normalize(line: string): string {
  return line
    .replace(/[\u200B-\u200D\u2060\uFEFF]/g, "")
    .trim()
    .replace(/^set\s+/, "")
    .replace(
      /^([^=]*=\s*)[“‘](.*)/,
      (_, start: string, rest: string) => `${start}"${rest.replace(/[”’](?=\s*(#|$))/, '"')}`,
    );
}

/** Escapes what dotenv would misread: a `#` inside a bare password, and the `\n` or `\r` of a quoted Windows path. */
function readValue(entry: string, name: string, quote: string | undefined): string {
  const escaped = entry.replace(quote ? /%|\\(?=[nr])/g : /%|(?<=\S)#/g, encodeURIComponent);
  return decodeURIComponent(parse(escaped)[name] ?? "");
}
