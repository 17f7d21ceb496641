import type { Point } from "../base/point.js";

export interface ClimateZone {
  name: string;
  location: Point;
}

// Chosen for people, crops or ice. Stored weather follows this order, so a change needs a new revision of its feeds.
const ZONES: [name: string, latitude: number, longitude: number][] = [
  ["Amazon", -3.4, -60.5],
  ["Antarctic Peninsula", -67.5, -66],
  ["California", 36.8, -119.8],
  ["Canadian Prairies", 51.5, -106],
  ["Central America", 14.3, -87.5],
  ["Central Asia", 41.3, 66.5],
  ["Central Chile", -34.5, -71],
  ["Central Europe", 50.5, 11],
  ["Congo Basin", -0.5, 22],
  ["Greenland", 67, -50],
  ["Horn of Africa", 5, 43],
  ["Iberia", 39.5, -4],
  ["Indo-Gangetic Plain", 26.8, 81],
  ["Java", -7.3, 110],
  ["Mekong Basin", 15.5, 104.5],
  ["Mesopotamia", 33.3, 44.4],
  ["Murray-Darling Basin", -34.5, 145],
  ["North China Plain", 35.5, 115.5],
  ["Pampas", -34.5, -61.5],
  ["Sahel", 14, 0],
  ["Siberia", 62, 129.5],
  ["Southern Africa", -19, 29.5],
  ["US Midwest", 41.6, -93.6],
  ["Ukraine", 48.4, 31.2],
];

export const CLIMATE_ZONES: readonly ClimateZone[] = ZONES.map(([name, latitude, longitude]) => ({
  name,
  location: { latitude, longitude },
}));
