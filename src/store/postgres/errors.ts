import pg from "pg";
import { StoreError, type StoreProblem } from "../error.js";

const UNCHANGED = "Nothing was changed.";
const UNCERTAIN = "A write may or may not have been applied.";

/** By SQLSTATE, or by the start of one. */
const REFUSALS: readonly [code: RegExp, problem: StoreProblem, what: string][] = [
  [/^(55P03|40)/, "locked", "is locked by another writer"],
  [/^53100/, "full", "has a full disk"],
  [/^53300/, "unreachable", "has too many connections"],
  [/^25006/, "failed", "is read-only"],
  [/^XX00[12]/, "damaged", "is damaged"],
];
/** The server is closing the connection, as it does when it shuts down or a transaction has been idle too long. */
const DISCONNECTED = /^(08|57P|25P03)/;

export const unreachable = (): StoreError =>
  new StoreError("unreachable", `PostgreSQL cannot be reached. ${UNCHANGED}`);

/** The server's own words can hold stored values, so they are left to the `cause`, which no caller sees. */
export function toStoreError(cause: unknown, mayHaveCommitted: boolean): StoreError {
  const code = cause instanceof pg.DatabaseError ? cause.code : undefined;
  if (!code || DISCONNECTED.test(code)) {
    const message = `PostgreSQL did not answer. ${mayHaveCommitted ? UNCERTAIN : UNCHANGED}`;
    return Object.assign(new StoreError("unreachable", message), { cause });
  }
  const [, problem = "failed", what = "refused"] = REFUSALS.find(([pattern]) => pattern.test(code)) ?? [];
  return Object.assign(new StoreError(problem, `PostgreSQL ${what} (${code}). ${UNCHANGED}`), { cause });
}
