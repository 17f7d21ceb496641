import { round } from "../base/numbers.js";
import { noise } from "./sample.js";

/** A place for invented events, with its country as each provider spells it. */
export interface Hotspot {
  town: string;
  province: string;
  country: string;
  fips: string;
  iso: number;
  gleditschWard: number;
  latitude: number;
  longitude: number;
}

type Entry = [string, string, string, string, number, number, number, number];

function hotspot([town, province, country, fips, iso, gleditschWard, latitude, longitude]: Entry): Hotspot {
  return { town, province, country, fips, iso, gleditschWard, latitude, longitude };
}

export const TROUBLED: readonly Hotspot[] = (
  [
    ["Kharkiv", "Kharkiv", "Ukraine", "UP", 804, 369, 49.98, 36.25],
    ["Kherson", "Kherson", "Ukraine", "UP", 804, 369, 46.66, 32.62],
    ["El Fasher", "North Darfur", "Sudan", "SU", 729, 625, 13.63, 25.35],
    ["Sagaing", "Sagaing", "Myanmar", "BM", 104, 775, 21.88, 95.98],
    ["Baidoa", "Bay", "Somalia", "SO", 706, 520, 3.12, 43.65],
    ["Idlib", "Idlib", "Syria", "SY", 760, 652, 35.93, 36.63],
    ["Marib", "Marib", "Yemen", "YM", 887, 678, 15.46, 45.32],
    ["Gao", "Gao", "Mali", "ML", 466, 432, 16.27, -0.04],
    ["Maiduguri", "Borno", "Nigeria", "NI", 566, 475, 11.85, 13.16],
    ["Zahedan", "Sistan and Baluchestan", "Iran", "IR", 364, 630, 29.5, 60.86],
  ] satisfies Entry[]
).map(hotspot);

export const QUIET: readonly Hotspot[] = (
  [
    ["Chicago", "Illinois", "United States", "US", 840, 2, 41.85, -87.65],
    ["Denver", "Colorado", "United States", "US", 840, 2, 39.74, -104.98],
    ["Leeds", "Leeds", "United Kingdom", "UK", 826, 200, 53.8, -1.55],
    ["Munich", "Bayern", "Germany", "GM", 276, 260, 48.15, 11.58],
    ["Pune", "Maharashtra", "India", "IN", 356, 750, 18.53, 73.87],
    ["Nairobi", "Nairobi", "Kenya", "KE", 404, 501, -1.28, 36.82],
    ["Brasilia", "Distrito Federal", "Brazil", "BR", 76, 140, -15.78, -47.92],
    ["Canberra", "Australian Capital Territory", "Australia", "AS", 36, 900, -35.28, 149.13],
    ["Tehran", "Tehran", "Iran", "IR", 364, 630, 35.69, 51.42],
  ] satisfies Entry[]
).map(hotspot);

/** Within about 25 km of the town. */
export function near(place: Hotspot, seed: string | number): { latitude: number; longitude: number } {
  return {
    latitude: round(place.latitude + noise("lat", seed) * 0.4 - 0.2, 4),
    longitude: round(place.longitude + noise("lon", seed) * 0.4 - 0.2, 4),
  };
}
