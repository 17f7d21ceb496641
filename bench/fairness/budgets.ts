import { DAY_MS } from "../../src/base/time.js";
import { clusteredQuakes, seedHistory } from "../support/clustered-events.js";
import { API_KEY } from "../support/key.js";
import { QUAKE_RANGE, QUAKES } from "../support/queries.js";
import { type Rival, repeat, type Scenario, statusOf } from "./scenario.js";

/** A path, and the JSON body that makes it a POST. */
type Call = readonly [path: string, body?: object];

function send({ url }: Rival, key: string, [path, body]: Call, signal?: AbortSignal): Promise<Response> {
  const headers = { "x-api-key": key, "content-type": "application/json" };
  return fetch(url + path, {
    method: body ? "POST" : "GET",
    headers,
    body: body && JSON.stringify(body),
    signal,
  });
}

const listOf = <Item>(length: number, batch: number, itemOf: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => itemOf(batch * length + index));

interface Drain extends Pick<Scenario, "name" | "env"> {
  loops: number;
  /** A request for `size` things that nobody has asked for. */
  callOf(batch: number, size: number): Call;
  size: number;
  /** In the reply to another caller, who asks for one when the time is up. */
  served: RegExp;
}

function draining({ name, env, loops, callOf, size, served }: Drain): Scenario {
  return {
    name,
    env,
    async run(rival) {
      const outcome = await repeat(rival.signal, { loops, pauseMs: 100 }, async (batch) => {
        const response = await send(rival, rival.key, callOf(batch, size), rival.signal);
        return /your share/i.test(await response.text()) ? "share used up" : response.status;
      });
      const reply = await (await send(rival, API_KEY, callOf(999_999, 1))).text();
      if (!served.test(reply)) throw new Error(`Another caller got ${reply}`);
      return outcome;
    },
  };
}

const POSITIVE_EVENTS = "/api/positive_events/v1/list-positive-geo-events";
const COUNTS = "/api/events/v1/get-event-counts?kinds=earthquake&step=day";

export const budgetScenarios: readonly Scenario[] = [
  draining({
    name: "invented symbols",
    loops: 5,
    size: 50,
    callOf: (batch, size) => [
      `/api/market/v1/list-market-quotes?${listOf(size, batch, (n) => `symbols=Z${n}`).join("&")}`,
    ],
    served: /"provider":"yahoo-finance","state":"FRESH"/,
  }),
  draining({
    name: "aircraft batches",
    loops: 9,
    size: 100,
    callOf: (batch, size) => [
      "/api/military/v1/get-aircraft-details-batch",
      { icao24s: listOf(size, batch, (n) => (0xa00000 + n).toString(16)) },
    ],
    served: /"provider":"adsbdb","state":"FRESH"/,
  }),
  draining({
    name: "model calls",
    env: () => ({ GROQ_API_KEY: "bench-key", WORLDMON_LLM_DAILY_TOKENS: "20000" }),
    loops: 1,
    size: 20,
    callOf: (batch, size) => [
      "/api/news/v1/summarize-article",
      { provider: "cloud", headlines: listOf(size, batch, (n) => `${n}${" port closed".repeat(size)}`) },
    ],
    served: /"fallback":false/,
  }),
  draining({
    name: "new baselines",
    loops: 10,
    size: 20,
    callOf: (batch, size) => [
      "/api/infrastructure/v1/record-baseline-snapshot",
      { updates: listOf(size, batch, (n) => ({ type: "news", region: `${size}-${n}`, count: 1 })) },
    ],
    served: /"updated":1/,
  }),
  {
    name: "an export of ten cold years",
    run({ url, key, signal }) {
      const end = QUAKE_RANGE.start - 100 * DAY_MS;
      const path = `${QUAKES}?start=${end - 3650 * DAY_MS}&end=${end}&_format=csv`;
      return repeat(signal, { loops: 1, pauseMs: 100 }, () =>
        statusOf(url + path, { headers: { "x-api-key": key }, signal }),
      );
    },
  },
  {
    // A new server's archive holds one day.
    name: "searches of GDELT by category",
    prepare: (server) => server.warm(POSITIVE_EVENTS),
    run: ({ url, key, signal }) =>
      repeat(signal, { loops: 5, pauseMs: 100 }, () =>
        statusOf(`${url}${POSITIVE_EVENTS}?category=reform`, {
          headers: { "x-api-key": key },
          signal,
        }),
      ),
  },
  {
    name: "counts of 100,000 events",
    seed: (directory) => seedHistory(directory, clusteredQuakes(100_000, Date.now())),
    env: () => ({ WORLDMON_HISTORY_DAYS: "0" }),
    prepare: (server) => server.warm(COUNTS),
    run: ({ url, key, signal }) =>
      repeat(signal, { loops: 5, pauseMs: 100 }, (index) =>
        statusOf(`${url}${COUNTS}&start=now-${365 * 24 - index}h`, { headers: { "x-api-key": key }, signal }),
      ),
  },
  {
    name: "a cold read of OpenSky",
    run: ({ url, key, signal }) =>
      repeat(signal, { loops: 1, pauseMs: 1000 }, () =>
        statusOf(`${url}/api/aviation/v1/list-flights`, { headers: { "x-api-key": key }, signal }),
      ),
  },
];
