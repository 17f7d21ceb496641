// Makes PostgreSQL take and give values as SQLite does.

import pg from "pg";
import type { SqlParameter } from "../sql/database.js";
import { withNul } from "../sql/text.js";

export const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.TEXT, withNul);

/** A parameter takes the type of the column beside it, and a whole-number type refuses a fraction or an infinity. */
export function withCasts(text: string, values: readonly SqlParameter[]): string {
  const needsCast = (value: SqlParameter | undefined): boolean =>
    typeof value === "number" && !Number.isSafeInteger(value);
  if (!values.some(needsCast)) return text;
  return text.replaceAll(/\$(\d+)/g, (name, position) => (needsCast(values[position - 1]) ? `${name}::float8` : name));
}
