// PostgreSQL refuses a NUL in text, and SQLite's driver cuts the text off there. This escape keeps the order of texts.

import type { SqlParameter } from "./database.js";

const escaped = (text: string): string => text.replaceAll("\x01", "\x01\x02").replaceAll("\0", "\x01\x01");

export function withoutNul(value: SqlParameter): SqlParameter {
  if (typeof value === "string") return escaped(value);
  return Array.isArray(value) && typeof value[0] === "string" ? value.map(escaped) : value;
}

export function withNul(text: string): string {
  return text.includes("\x01") ? text.replaceAll("\x01\x01", "\0").replaceAll("\x01\x02", "\x01") : text;
}
