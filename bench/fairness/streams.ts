import { once } from "node:events";
import { connect } from "node:net";
import { API_KEY } from "../support/key.js";
import { QUAKE_PAGE } from "../support/queries.js";
import { repeat, type Scenario, statusOf } from "./scenario.js";

const EVENTS = "text/event-stream";
/** With every flow, which is about 6,000, it is 1.1 MB. */
const LARGE_REPLY = "/api/displacement/v1/get-displacement-summary";

export const streamScenarios: readonly Scenario[] = [
  {
    name: "pipelined watches",
    async run({ url, key, signal }) {
      const watch = (_: unknown, index: number): string =>
        `GET ${QUAKE_PAGE}&min_magnitude=${index / 1000} HTTP/1.1\r\nHost: localhost\r\nX-API-Key: ${key}\r\nAccept: ${EVENTS}\r\n\r\n`;
      const outcome = await repeat(signal, { loops: 1, pauseMs: 500 }, async () => {
        const socket = connect(Number(new URL(url).port), "127.0.0.1");
        socket.write(Array.from({ length: 500 }, watch).join(""));
        await once(socket, "data", { signal }).finally(() => socket.destroy());
        return "500 sent and dropped";
      });
      const other = await fetch(url + QUAKE_PAGE, { headers: { "x-api-key": API_KEY, accept: EVENTS } });
      await other.body?.cancel();
      if (!other.ok) throw new Error(`Another caller's watch got ${other.status}.`);
      return outcome;
    },
  },
  {
    name: "200 watches of a large reply",
    prepare: (server) => server.warm(LARGE_REPLY),
    run: ({ url, key, signal }) =>
      repeat(signal, { loops: 200, pauseMs: 1000 }, (index) =>
        statusOf(`${url}${LARGE_REPLY}?flow_limit=${10_000 - (index % 200)}`, {
          headers: { "x-api-key": key, accept: EVENTS },
          signal,
        }),
      ),
  },
  {
    name: "100 exports at once",
    run: ({ url, key, signal }) =>
      repeat(signal, { loops: 100, pauseMs: 1000 }, () =>
        statusOf(`${url}${QUAKE_PAGE}&_format=csv`, { headers: { "x-api-key": key }, signal }),
      ),
  },
];
