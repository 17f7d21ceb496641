import { round } from "../base/numbers.js";
import { noise } from "./sample.js";

/** Invented bases are scattered around these points, which are well inland. */
const DISTRICTS: readonly [country: string, latitude: number, longitude: number, count: number][] = [
  ["US", 35, -98, 9],
  ["US", 37.5, -79.5, 6],
  ["DE", 50.5, 10, 6],
  ["FR", 47, 2.5, 3],
  ["UA", 49, 32, 3],
  ["SA", 24, 45, 3],
  ["IN", 22, 78, 3],
  ["CN", 31, 113, 6],
  ["AU", -25, 134, 3],
  ["BR", -15, -48, 3],
  ["NA", -22, 17, 1],
];

const STYLES = [
  { title: "Air Base", wikidataClass: "Q695850", osmTag: "airfield", operator: "Sample Air Force" },
  { title: "Naval Station", wikidataClass: "Q1324633", osmTag: "naval_base", operator: "Sample Navy" },
  { title: "Garrison", wikidataClass: "Q245016", osmTag: "base", operator: "Sample Army" },
] as const;

type SampleBase = (typeof STYLES)[number] & { id: number; name: string; country: string; lat: number; lon: number };

export function sampleBases(): SampleBase[] {
  return DISTRICTS.flatMap(([country, latitude, longitude, count], district) =>
    Array.from({ length: count }, (_, index) => {
      const id = 990_000_000 + district * 100 + index;
      const style = STYLES[index % STYLES.length] ?? STYLES[0];
      const near = (degrees: number): number => round(degrees + 2 * noise(id, degrees) - 1, 4);
      const name = `Sample ${style.title} ${district + 1}-${index + 1}`;
      return { ...style, id, name, country, lat: near(latitude), lon: near(longitude) };
    }),
  );
}
