import type { Point } from "../base/point.js";

type Area = readonly [south: number, west: number, north: number, east: number];

/** A part of the world for counting military activity. It is not any country's command area. */
export interface Theater {
  readonly id: string;
  readonly name: string;
  readonly areas: readonly Area[];
  /** Airborne combat and combat-support aircraft from which it counts as elevated: a rule of thumb. */
  readonly elevatedFrom: number;
}

/** Where areas overlap, the earlier theater has the point. Together they cover everything north of 60 degrees south. */
export const THEATERS: readonly Theater[] = [
  { id: "arctic", name: "Arctic", areas: [[66.56, -180, 90, 180]], elevatedFrom: 4 },
  {
    id: "middle-east",
    name: "Middle East",
    areas: [
      [22, 25, 34.4, 63],
      [34.4, 35.7, 37, 63],
      [37, 44.8, 38.4, 63],
      [18, 38, 22, 63],
      [15, 40.5, 18, 63],
      [12, 43.2, 15, 63],
    ],
    elevatedFrom: 10,
  },
  {
    id: "european",
    name: "Europe",
    areas: [
      [37.4, -35, 66.56, 60],
      [36, -35, 37.4, -1],
      [34.4, 11.5, 37.4, 45],
    ],
    elevatedFrom: 20,
  },
  { id: "africa", name: "Africa", areas: [[-60, -30, 37.4, 60]], elevatedFrom: 5 },
  {
    id: "indo-pacific",
    name: "Indo-Pacific",
    areas: [
      [-60, 60, 66.56, 180],
      [-60, -180, 45, -135],
    ],
    elevatedFrom: 12,
  },
  {
    id: "north-america",
    name: "North America",
    areas: [
      [24, -180, 66.56, -30],
      [14.5, -135, 24, -92.2],
      [18.5, -92.2, 24, -86],
    ],
    elevatedFrom: 60,
  },
  { id: "latin-america", name: "Central and South America", areas: [[-60, -135, 24, -30]], elevatedFrom: 6 },
];

export function theaterAt({ latitude, longitude }: Point): Theater | undefined {
  return THEATERS.find(({ areas }) =>
    areas.some(
      ([south, west, north, east]) => latitude >= south && latitude <= north && longitude >= west && longitude <= east,
    ),
  );
}
