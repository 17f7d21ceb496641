import { randomUUID } from "node:crypto";
import { describe, onTestFinished, test } from "vitest";
import { createLog } from "../../src/base/log.js";
import { openPostgresStore } from "../../src/store/postgres/index.js";
import { openRedisStore } from "../../src/store/redis/index.js";
import { openSqliteCache, openSqliteStore } from "../../src/store/sqlite/index.js";
import { MINUTE, temporaryDirectory, testClock } from "./api.js";
import { noPostgres, sharedPostgres } from "./postgres.js";
import { noRedis, startRedis } from "./redis.js";

const cacheBytes = { shared: 100_000, lookup: 50_000 };
const twice = (open) => Promise.all([open(), open()]);

/** Each gives two handles on one empty store, as two processes would have. A new backend is one more entry. */
const BACKENDS = {
  "SQLite in files": (options, directory = temporaryDirectory()) =>
    twice(() => openSqliteStore({ ...options, directory })),
  "SQLite in memory": (options) => Array(2).fill(openSqliteStore(options)),
  Redis: (options) => startRedis().then(({ url }) => twice(() => openRedisStore({ ...options, url, prefix: "t:" }))),
  PostgreSQL: async (options, schema = randomUUID()) => {
    const [url, directory] = [await sharedPostgres(), temporaryDirectory()];
    return twice(() =>
      openPostgresStore({ ...options, url, schema, cacheStore: openSqliteCache({ ...options, directory }) }),
    );
  },
};

/** Runs a suite on every backend. Its tests get `{ store, other, clock }`. */
export function conformance(subject, suite, { except = [] } = {}) {
  describe.for(Object.keys(BACKENDS).filter((backend) => !except.includes(backend)))(`${subject}: %s`, (backend) =>
    suite((name, body) =>
      test.skipIf({ Redis: noRedis, PostgreSQL: noPostgres }[backend])(name, async () => {
        const clock = testClock();
        const [store, other] = await BACKENDS[backend]({
          clock,
          cacheBytes,
          log: createLog("silent"),
          silenceMs: MINUTE,
        });
        onTestFinished(() => Promise.all([store.close(), other.close()]));
        await body({ store, other, clock });
      }),
    ),
  );
}
