// The sandbox's samples, grown to the largest sizes that each provider is known to send. Those not listed are small.
import { round } from "../../src/base/numbers.js";
import { allCountries } from "../../src/reference/countries.js";
import { noise, pick, type SampleReply, type SampleRequest } from "../../src/sandbox/sample.js";
import { answerFromSamples } from "../../test/support/samples.js";
import { csvTable, type Grow, grown, jsonList, moved, type Row } from "./growth.js";
import { HAZARD_HOSTS } from "./hazards.js";
import { eventFile } from "./news.js";

const address = (index: number): string => `2001:db8::${index.toString(16)}`;
const hex = (sample: unknown, index: number): string =>
  (Number.parseInt(String(sample), 16) + 16 * Math.floor(index / 8)).toString(16);
const place = (row: Row, index: number): Row => ({
  latitude: moved(row.latitude, index),
  longitude: moved(row.longitude, -index),
});
const literal = (value: string): Row => ({ type: "literal", value });
const ucdpEvent = (row: Row, index: number): Row => ({ id: Number(row.id) * 10_000 + index, ...place(row, index) });

const GROWTH: [address: RegExp, grow: Grow][] = [
  // 4,030 a week from each. The two have a quarter in common.
  [
    /earthquake\.usgs/,
    jsonList("features", { rows: { times: 4 }, rowBytes: 730 }, ({ id, geometry }, _, copy) => {
      const [longitude, latitude = 0, depth] = (geometry as { coordinates: number[] }).coordinates;
      return { id: `${id}n${copy}`, geometry: { coordinates: [longitude, round(latitude + 2 * copy, 4), depth] } };
    }),
  ],
  [
    /seismicportal/,
    jsonList("features", { rows: { times: 4 }, rowBytes: 550 }, ({ id, properties }, _, copy) => ({
      id: `${id}n${copy}`,
      properties: { ...(properties as Row), lat: round(Number((properties as Row).lat) - 2 * copy, 4) },
    })),
  ],
  // 420 in force. The sample reissues all of them each day, which is many times the real rate.
  [
    /msi\.nga/,
    (body) => {
      const messages = body.slice(body.search(/^\d{6}Z/m));
      const copyOf = (copy: number): string =>
        messages.replace(/ (\d{3})(?=\/\d\d\.)/g, (_, number) => ` ${Number(number) - 10 * (copy + 1)}`);
      return [body, ...Array.from({ length: 27 }, (_, copy) => copyOf(copy))].join("\n");
    },
  ],
  [
    /opensky.*states/,
    // A third of the sample is military, and a fiftieth of a real reply. So most copies are made civil.
    jsonList("states", { rows: 7700 }, (row, index, copy) => ({
      ...(copy % 16 === 0 ? { 0: hex(row[0], index) } : { 0: (0xa10000 + index).toString(16), 1: `N${index}` }),
      5: moved(row[5], index),
      6: moved(row[6], -index),
    })),
  ],
  [
    /adsb\.lol/,
    jsonList("ac", { rows: 300, rowBytes: 340 }, (row, index) => ({
      hex: hex(row.hex, index),
      lat: moved(row.lat, index),
    })),
  ],
  // 7,600 a week, half of them armed events and half unrest.
  [
    /acled\/read/,
    jsonList("data", { rows: { times: 91 } }, (row, _, copy) => ({
      event_id_cnty: `${row.event_id_cnty}N${copy}`,
      ...place(row, copy),
    })),
  ],
  [/GEDEvent/, csvTable({ rows: 1800, rowBytes: 780 }, ucdpEvent)],
  [/gedevents/, jsonList("Result", { rows: { times: 5 }, rowBytes: 1500 }, ucdpEvent)],
  [
    /hdx_hapi_conflict/,
    csvTable({ rows: 100_000, rowBytes: 190 }, (_, index) => ({ admin2_name: `District ${index}` })),
  ],
  [
    /hapi\.humdata/,
    jsonList("data", { rows: 1700, rowBytes: 500 }, (_, index) => ({ admin2_name: `District ${index}` })),
  ],
  [/liveuamap/, jsonList("venues", { rows: 100, rowBytes: 5000 }, (_, index) => ({ id: index }))],
  [
    /unhcr/,
    jsonList("items", { rows: 6290, rowBytes: 280 }, (_, index) => ({
      coo_iso: pick(allCountries(), index).alpha3,
      coa_iso: pick(allCountries(), -index).alpha3,
    })),
  ],
  [/abuseipdb/, jsonList("data", { rows: 10_000 }, (_, index) => ({ ipAddress: address(index) }))],
  [
    /urlhaus/,
    jsonList("urls", { rows: 1000, rowBytes: 450 }, ({ url }, index) => ({ id: 2000 + index, url: `${url}.${index}` })),
  ],
  [
    /C2IntelFeeds/,
    (body) =>
      body +
      Array.from({ length: 420 }, (_, index) => `${address(20_000 + index)},Possible Cobaltstrike C2 IP\n`).join(""),
  ],
  [
    /github\.com\/search/,
    jsonList("items", { rows: 100, rowBytes: 5000 }, (row, index) => ({ full_name: `${row.full_name}-${index}` })),
  ],
  [
    /polymarket/,
    jsonList("events", { rows: 100 }, (event, index) => ({
      slug: `sample-${index}`,
      markets: grown(event.markets as Row[], { rows: 12, rowBytes: 5000 }, (_, at) => ({ id: `${index}0${at}` })),
    })),
  ],
  [
    /kalshi(?!.*series_ticker)/,
    jsonList("events", { rows: 200 }, (event, index) => ({
      markets: grown(event.markets as Row[], { rows: 8, rowBytes: 2000 }, (_, at) => ({
        ticker: `SAMPLE-${index}-${at}`,
      })),
    })),
  ],
  [
    /wikidata/,
    jsonList("results.bindings", { rows: 5000 }, (row, index) => ({
      item: { type: "uri", value: `http://www.wikidata.org/entity/Q${index}` },
      coord: literal(
        String((row.coord as Row).value).replace(/-?[\d.]+/g, (degrees) => String(moved(degrees, index, degrees))),
      ),
    })),
  ],
  [
    /cable-geo/,
    jsonList("features", { rows: 700 }, (_, index) => ({
      properties: { id: `sample-${index}`, name: `Sample ${index}` },
      geometry: {
        type: "MultiLineString",
        coordinates: [
          Array.from({ length: 25 }, (_, at) => [
            noise(index) * 320 - 175 + at,
            noise(-index) * 110 - 55 + noise(index, at),
          ]),
        ],
      },
    })),
  ],
];

export function answerInFull(request: SampleRequest): SampleReply {
  const { href, host } = request.url;
  const hazard = HAZARD_HOSTS[host];
  if (hazard) return hazard(request);
  const sample = answerFromSamples(request);
  if ((sample.status ?? 200) !== 200) return sample;
  const stamp = /(\d{14})\.export/.exec(href)?.[1];
  if (typeof sample.body !== "string") return stamp ? eventFile(stamp) : sample;
  const grow = GROWTH.find(([pattern]) => pattern.test(href))?.[1];
  return grow ? { ...sample, body: grow(sample.body) } : sample;
}
