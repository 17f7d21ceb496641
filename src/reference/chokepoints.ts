import type { Point } from "../base/point.js";

export interface Chokepoint {
  /** Stable, such as `hormuz`. */
  readonly id: string;
  readonly name: string;
  /** Its `portid` at IMF PortWatch. */
  readonly portwatchId: string;
  /** The waters that it joins or lies in. */
  readonly region: string;
  /** The middle of the passage. */
  readonly location: Point;
  /** Round `location`, this takes in the passage and its approaches. */
  readonly radiusKm: number;
}

type Row = readonly [id: string, name: string, region: string, latitude: number, longitude: number, radiusKm: number];

// In PortWatch's order, which gives each its number there.
const ROWS: readonly Row[] = [
  ["suez", "Suez Canal", "Mediterranean and Red Sea", 30.6, 32.35, 120],
  ["panama", "Panama Canal", "Caribbean and Pacific", 9.1, -79.75, 80],
  ["bosporus", "Bosporus Strait", "Black Sea and Sea of Marmara", 41.12, 29.07, 50],
  ["bab-el-mandeb", "Bab el-Mandeb Strait", "Red Sea and Gulf of Aden", 12.65, 43.35, 120],
  ["malacca", "Malacca Strait", "Andaman Sea and South China Sea", 1.7, 102.6, 200],
  ["hormuz", "Strait of Hormuz", "Persian Gulf and Gulf of Oman", 26.45, 56.5, 150],
  ["good-hope", "Cape of Good Hope", "South Atlantic and Indian Ocean", -34.95, 19.8, 200],
  ["gibraltar", "Gibraltar Strait", "Atlantic and Mediterranean", 35.95, -5.6, 70],
  ["dover", "Dover Strait", "English Channel and North Sea", 51.03, 1.5, 60],
  ["oresund", "Oresund Strait", "Kattegat and Baltic Sea", 55.65, 12.8, 55],
  ["taiwan", "Taiwan Strait", "East China Sea and South China Sea", 24.6, 119.7, 180],
  ["korea", "Korea Strait", "East China Sea and Sea of Japan", 34.3, 129.3, 130],
  ["tsugaru", "Tsugaru Strait", "Sea of Japan and Pacific", 41.5, 140.6, 80],
  ["luzon", "Luzon Strait", "South China Sea and Philippine Sea", 20.5, 121.35, 200],
  ["lombok", "Lombok Strait", "Bali Sea and Indian Ocean", -8.5, 115.8, 60],
  ["ombai", "Ombai Strait", "Banda Sea and Savu Sea", -8.5, 125.05, 70],
  ["bohai", "Bohai Strait", "Bohai Sea and Yellow Sea", 38.37, 120.95, 80],
  ["torres", "Torres Strait", "Arafura Sea and Coral Sea", -10.1, 142.3, 130],
  ["sunda", "Sunda Strait", "Java Sea and Indian Ocean", -5.97, 105.8, 70],
  ["makassar", "Makassar Strait", "Celebes Sea and Java Sea", 0.35, 119.25, 180],
  ["magellan", "Magellan Strait", "South Atlantic and South Pacific", -52.65, -69.9, 160],
  ["yucatan", "Yucatan Channel", "Caribbean and Gulf of Mexico", 21.75, -85.8, 120],
  ["windward", "Windward Passage", "Atlantic and Caribbean", 20, -73.8, 80],
  ["mona", "Mona Passage", "Atlantic and Caribbean", 18.45, -67.75, 80],
  ["balabac", "Balabac Strait", "South China Sea and Sulu Sea", 7.55, 117.05, 60],
  ["bering", "Bering Strait", "Bering Sea and Chukchi Sea", 65.85, -168.8, 120],
  ["mindoro", "Mindoro Strait", "South China Sea and Sulu Sea", 12.5, 120.55, 80],
  ["kerch", "Kerch Strait", "Black Sea and Sea of Azov", 45.27, 36.54, 55],
];

export const chokepoints: readonly Chokepoint[] = ROWS.map(
  ([id, name, region, latitude, longitude, radiusKm], index) => ({
    id,
    name,
    portwatchId: `chokepoint${index + 1}`,
    region,
    location: { latitude, longitude },
    radiusKm,
  }),
);
