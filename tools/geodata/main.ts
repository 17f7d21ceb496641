// Writes the archive that src/geo/geodata.ts reads, to the path given.
import { renameSync, writeFileSync } from "node:fs";
import { strToU8, type Zippable, zipSync } from "fflate";
import { addTo, groupBy } from "../../src/base/maps.js";
import { round } from "../../src/base/numbers.js";
import { readOutlines } from "./outlines.js";
import { ownersOf } from "./owners.js";
import { readPlaces } from "./places.js";
import { recognisedPieces } from "./recognised.js";
import { traceLand } from "./trace-land.js";

const MIN_CITY_POPULATION = 15_000;
/** About 10 m, which is finer than the outlines are drawn. */
const OUTLINE_DECIMALS = 4;

const places = readPlaces();
const populated = places.filter(({ population }) => population);
const settlements = {
  latitudes: Float32Array.from(populated, ({ latitude }) => latitude),
  longitudes: Float32Array.from(populated, ({ longitude }) => longitude),
  populations: Uint32Array.from(populated, ({ population = 0 }) => population),
  countries: populated.map(({ country }) => country),
};
const cities = places
  .filter(({ isCapital, population = 0 }) => isCapital || population >= MIN_CITY_POPULATION)
  .sort((a, b) => (b.population ?? 0) - (a.population ?? 0));
const outlines = readOutlines();
const land = traceLand(outlines);
const owners = ownersOf(outlines, land, settlements);

const settled = new Map<string, number>();
for (const { country, population = 0 } of populated) addTo(settled, country, population);
const areas = new Map<string, number>();
for (const [index, owner] of owners.entries()) addTo(areas, owner, land.areasKm2[index] as number);
const starts = [0];
for (const { length } of land.spans.slice(0, -1)) starts.push((starts.at(-1) as number) + length);

const json = (value: unknown): Uint8Array => strToU8(JSON.stringify(value));
const files: Zippable = {
  "population/latitudes.bin": new Uint8Array(settlements.latitudes.buffer),
  "population/longitudes.bin": new Uint8Array(settlements.longitudes.buffer),
  "population/populations.bin": new Uint8Array(settlements.populations.buffer),
  "population/spans.bin": Buffer.concat(land.spans.map(({ buffer }) => new Uint8Array(buffer))),
  "population/span-starts.bin": new Uint8Array(Uint32Array.from(starts).buffer),
  "population/countries.json": json(settlements.countries),
  "population/owners.json": json(owners),
  "population/settled.json": json([...settled]),
  "population/areas.json": json([...areas]),
  "cities/all.json": [json(cities), { level: 3 }],
};
for (const [owner, pieces] of groupBy(recognisedPieces(outlines, owners), ({ owner }) => owner)) {
  const coordinates = pieces.map(({ rings }) =>
    rings.map((ring) => ring.map((position) => position.map((degrees) => round(degrees, OUTLINE_DECIMALS)))),
  );
  if (owner) files[`outlines/${owner}/geometry.json`] = [json({ type: "MultiPolygon", coordinates }), { level: 3 }];
}

const path = process.argv[2] as string;
// The population tables are not compressed, because inflating them would block the server.
writeFileSync(`${path}.${process.pid}`, zipSync(files, { level: 0 }));
renameSync(`${path}.${process.pid}`, path);
