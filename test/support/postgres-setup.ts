import { POSTGRES_BIN, startPostgres } from "../../tools/postgres.js";

/** Starts one PostgreSQL for the whole run, as making one takes a second or two. */
export default async function setUp({ provide }) {
  if (!POSTGRES_BIN) return console.warn("PostgreSQL is not installed, so the tests that need it are skipped.");
  const { url, stop } = await startPostgres(["fsync=off"]);
  provide("postgresUrl", url);
  return stop;
}
