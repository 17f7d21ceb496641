import { randomUUID } from "node:crypto";
import { inject } from "vitest";
import { POSTGRES_BIN, queryOnce } from "../../tools/postgres.js";

/** For `skipIf`. In CI nothing is skipped, so a missing server fails there. */
export const noPostgres = !POSTGRES_BIN && !process.env.CI;

/** The address of the server that all tests share. Each keeps to a schema or a database of its own. */
export const sharedPostgres = () => inject("postgresUrl") ?? Promise.reject(new Error("PostgreSQL is not installed."));

/** The address of a new, empty database. */
export async function newDatabase(options = "") {
  const [url, name] = [await sharedPostgres(), `test_${randomUUID().slice(0, 8)}`];
  await queryOnce(url, `CREATE DATABASE ${name} ${options}`);
  return url.replace(/postgres$/, name);
}
