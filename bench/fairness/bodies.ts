import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { repeat, type Scenario, statusOf } from "./scenario.js";

const RECORD_RPC = "/worldmon.infrastructure.v1.InfrastructureService/RecordBaselineSnapshot";
const RECORD = "/api/infrastructure/v1/record-baseline-snapshot";
const EMPTY_UPDATES = gzipSync(Buffer.alloc(2 * 520_000, Buffer.from([0x0a, 0])));
const MOST_OF_A_BODY = Buffer.alloc(1_000_000, " ");

/** The first call over Connect loads its code, which no caller can make happen again. */
const loadRpc: Scenario["prepare"] = ({ url }) =>
  statusOf(url + RECORD_RPC, { method: "POST", headers: { "content-type": "application/proto" } });

function overlongList(name: string, sendsKey: boolean): Scenario {
  return {
    name,
    prepare: loadRpc,
    run: ({ url, key, signal }) =>
      repeat(signal, { loops: 10, pauseMs: 100 }, () =>
        statusOf(url + RECORD_RPC, {
          method: "POST",
          headers: {
            "content-type": "application/proto",
            "content-encoding": "gzip",
            "x-api-key": sendsKey ? key : "",
          },
          body: EMPTY_UPDATES,
          signal,
        }),
      ),
  };
}

function unfinishedBodies(name: string, path: string, sendsKey: boolean): Scenario {
  return {
    name,
    prepare: loadRpc,
    run: ({ url, key, signal }) =>
      repeat(signal, { loops: 500, pauseMs: 5000 }, async () => {
        const headers = {
          "content-type": "application/json",
          "content-length": 2 ** 20,
          "x-api-key": sendsKey ? key : "",
        };
        const sent = request(url + path, { method: "POST", headers, signal, agent: false });
        return new Promise<number>((resolve, reject) => {
          sent.on("error", reject).on("response", (response) => resolve(response.resume().statusCode ?? 0));
          sent.write(MOST_OF_A_BODY);
        });
      }),
  };
}

export const bodyScenarios: readonly Scenario[] = [
  overlongList("overlong lists without a key", false),
  overlongList("overlong lists with a key", true),
  unfinishedBodies("unfinished bodies without a key", RECORD_RPC, false),
  unfinishedBodies("unfinished bodies with a key", RECORD, true),
];
