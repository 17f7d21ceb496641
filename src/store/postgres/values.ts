// Makes PostgreSQL take and give values as SQLite does.

import pg from "pg";
import type { SqlParameter } from "../sql/database.js";

// Text cannot hold NUL. This escape is reversible, and keeps the order of texts.
const escaped = (text: string): string => text.replaceAll("\x01", "\x01\x02").replaceAll("\0", "\x01\x01");
const unescaped = (text: string): string => text.replaceAll("\x01\x01", "\0").replaceAll("\x01\x02", "\x01");

export const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.TEXT, unescaped);

export function toPostgres(value: SqlParameter): unknown {
  if (typeof value === "string") return escaped(value);
  return Array.isArray(value) ? value.map(toPostgres) : value;
}

/** A parameter takes the type of the column beside it, and a whole-number type refuses a fraction or an infinity. */
export function withCasts(text: string, values: readonly SqlParameter[]): string {
  const needsCast = (value: SqlParameter | undefined): boolean =>
    typeof value === "number" && !Number.isSafeInteger(value);
  if (!values.some(needsCast)) return text;
  return text.replaceAll(/\$(\d+)/g, (name, position) => (needsCast(values[position - 1]) ? `${name}::float8` : name));
}
