// Reads the archive that tools/geodata makes from GeoNames and Natural Earth at build time.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { strFromU8, unzipSync } from "fflate";
import type { MultiPolygon } from "geojson";
import { lazy } from "../base/lazy.js";
import type { Point } from "./geometry.js";
import type { Land } from "./land.js";

const ARCHIVE = new URL(import.meta.url.endsWith(".ts") ? "../../.cache/geodata.zip" : "geodata.zip", import.meta.url);

/** GeoNames' places of about 1,000 people or more, as columns. */
export interface Settlements {
  readonly latitudes: Float32Array;
  readonly longitudes: Float32Array;
  readonly populations: Uint32Array;
  /** Alpha-2 codes. */
  readonly countries: readonly string[];
}

/** Where people live, and which country each piece of land is in. Countries are alpha-2 codes. */
export interface PopulationMap {
  readonly settlements: Settlements;
  readonly land: Land;
  /** Each outline's country, or "". */
  readonly owners: readonly string[];
  readonly settledByCountry: ReadonlyMap<string, number>;
  readonly areaKm2ByCountry: ReadonlyMap<string, number>;
}

export interface City extends Point {
  /** GeoNames' id. */
  id: number;
  name: string;
  /** Alpha-2. */
  country: string;
  /** GeoNames' admin1 code, such as "TX" or "08". It is not always that of ISO 3166-2. */
  provinceCode?: string;
  population?: number;
  isCapital: boolean;
}

export const populationMap = lazy(async (): Promise<PopulationMap> => {
  const { json, bytes } = await readFolder("population");
  const [spans, starts] = [new Float32Array(bytes("spans")), new Uint32Array(bytes("span-starts"))];
  return {
    settlements: {
      latitudes: new Float32Array(bytes("latitudes")),
      longitudes: new Float32Array(bytes("longitudes")),
      populations: new Uint32Array(bytes("populations")),
      countries: json("countries"),
    },
    land: { spans: Array.from(starts, (start, meridian) => spans.subarray(start, starts[meridian + 1])) },
    owners: json("owners"),
    settledByCountry: new Map(json<[string, number][]>("settled")),
    areaKm2ByCountry: new Map(json<[string, number][]>("areas")),
  };
});

/** Capitals, and cities of 15,000 people or more, largest first. */
export const allCities = lazy(async (): Promise<readonly City[]> => (await readFolder("cities")).json("all"));

/** A country's land at 1:10 million, with borders as `countryAt` has them. Each call reads the archive. */
export function countryOutline(alpha2: string): MultiPolygon | undefined {
  const { has, json } = folderIn(readFileSync(ARCHIVE), `outlines/${alpha2}`);
  return has("geometry") ? json("geometry") : undefined;
}

async function readFolder(folder: string) {
  return folderIn(await readFile(ARCHIVE), folder);
}

function folderIn(archive: Uint8Array, folder: string) {
  const files = unzipSync(archive, { filter: ({ name }) => name.startsWith(`${folder}/`) });
  return {
    has: (name: string): boolean => `${folder}/${name}.json` in files,
    json: <Value>(name: string): Value => JSON.parse(strFromU8(files[`${folder}/${name}.json`] as Uint8Array)),
    // A copy, because a typed array must start on a multiple of its element size.
    bytes: (name: string): ArrayBuffer => new Uint8Array(files[`${folder}/${name}.bin`] as Uint8Array).buffer,
  };
}
