import type { Box } from "../../geo/box.js";

type Edges = readonly [south: number, north: number, west: number, east: number];

/** Boxes round each state, territory and sea area, rounded outwards, by the letters that start its zones' codes. */
// biome-ignore format: a table
const EDGES: Readonly<Record<string, Edges>> = {
  AK: [51, 71.5, 172, -129.9], AL: [30.1, 35.1, -88.6, -84.8], AR: [32.9, 36.6, -94.7, -89.6],
  AZ: [31.2, 37.1, -114.9, -109], CA: [32.4, 42.1, -124.5, -114], CO: [36.9, 41.1, -109.1, -102],
  CT: [40.9, 42.1, -73.8, -71.7], DC: [38.7, 39.1, -77.2, -76.8], DE: [38.4, 39.9, -75.9, -75],
  FL: [24.3, 31.1, -87.7, -79.9], GA: [30.3, 35.1, -85.7, -80.7], HI: [18.8, 22.3, -160.6, -154.7],
  IA: [40.3, 43.6, -96.7, -90.1], ID: [41.9, 49.1, -117.3, -111], IL: [36.9, 42.6, -91.6, -87],
  IN: [37.7, 41.8, -88.2, -84.7], KS: [36.9, 40.1, -102.1, -94.5], KY: [36.4, 39.2, -89.6, -81.9],
  LA: [28.8, 33.1, -94.1, -88.7], MA: [41.1, 42.9, -73.6, -69.8], MD: [37.8, 39.8, -79.5, -75],
  ME: [42.9, 47.5, -71.2, -66.8], MI: [41.6, 48.4, -90.5, -82.1], MN: [43.4, 49.5, -97.3, -89.4],
  MO: [35.9, 40.7, -95.8, -89], MS: [30.1, 35.1, -91.7, -88], MT: [44.3, 49.1, -116.1, -104],
  NC: [33.7, 36.7, -84.4, -75.4], ND: [45.9, 49.1, -104.1, -96.5], NE: [39.9, 43.1, -104.1, -95.2],
  NH: [42.6, 45.4, -72.6, -70.5], NJ: [38.8, 41.4, -75.6, -73.8], NM: [31.2, 37.1, -109.1, -102.9],
  NV: [34.9, 42.1, -120.1, -114], NY: [40.4, 45.1, -79.8, -71.7], OH: [38.3, 42.4, -84.9, -80.4],
  OK: [33.5, 37.1, -103.1, -94.4], OR: [41.9, 46.4, -124.7, -116.4], PA: [39.6, 42.6, -80.6, -74.6],
  RI: [41, 42.1, -72, -71], SC: [31.9, 35.3, -83.4, -78.4], SD: [42.4, 46, -104.1, -96.4],
  TN: [34.9, 36.7, -90.4, -81.6], TX: [25.8, 36.6, -106.7, -93.4], UT: [36.9, 42.1, -114.1, -109],
  VA: [36.5, 39.5, -83.7, -75.1], VT: [42.7, 45.1, -73.5, -71.4], WA: [45.5, 49.1, -124.9, -116.9],
  WI: [42.4, 47.4, -92.9, -86.2], WV: [37.1, 40.7, -82.7, -77.7], WY: [40.9, 45.1, -111.1, -104],
  // Territories, freely associated states, and British Columbia, which tsunami warnings name.
  AS: [-14.7, -11, -171.2, -168.1], GU: [13.2, 13.7, 144.6, 145], MP: [14, 20.6, 144.8, 146.2],
  PR: [17.8, 18.6, -68, -65.2], VI: [17.6, 18.5, -65.2, -64.5], FM: [0.9, 10.2, 137.3, 163.1],
  MH: [4.5, 14.8, 160.7, 172.3], PW: [2.8, 8.3, 131, 134.8], BC: [48.2, 60.1, -139.1, -114],
  // The Atlantic north and south of Virginia, the Gulf, and the Pacific off the mainland, Alaska and the islands.
  AN: [30.9, 45.2, -80.5, -64], AM: [7, 36.7, -89, -55], GM: [18, 31, -98, -80],
  PZ: [29, 49.1, -131, -117], PK: [48, 76, 168, -129.9], PH: [14, 27, -165, -150],
  PM: [0, 21.5, 130, 173], PS: [-15.5, -10, -172, -167],
  // The Great Lakes, Lake St Clair and the St Lawrence.
  LS: [46.3, 49.1, -92.3, -83.8], LM: [41.5, 46.2, -88.1, -84.6], LH: [42.9, 46.4, -84.9, -79.6],
  LC: [41.9, 43.1, -83.3, -82.3], LE: [41.3, 43.2, -83.6, -78.8], LO: [43, 44.4, -79.9, -75.9],
  SL: [44, 45.1, -76.5, -74.6],
};

/** For a code that starts with letters which are not above: the whole mainland, Alaska and Hawaii. */
const WHOLE_COUNTRY = [[24.3, 49.5, -125, -66.8], EDGES.AK, EDGES.HI] as Edges[];

// biome-ignore format: a table
const COUNTRIES: Readonly<Record<string, readonly string[]>> = {
  AS: ["AS"], GU: ["GU"], MP: ["MP"], PR: ["PR"], VI: ["VI"], FM: ["FM"], MH: ["MH"], PW: ["PW"], BC: ["CA"],
  PS: ["AS"], PM: ["FM", "MH", "PW"], PMZ15: ["GU", "MP"], AMZ7: ["PR", "VI"],
};

/** Boxes that hold a zone or county, given by its code, such as `FLZ043`. */
export function boxesRoundZone(code: string): Box[] {
  const edges = EDGES[code.slice(0, 2)];
  return (edges ? [edges] : WHOLE_COUNTRY).map(([south, north, west, east]) => ({ south, north, west, east }));
}

export function countriesOfZone(code: string): readonly string[] {
  return COUNTRIES[code.slice(0, 5)] ?? COUNTRIES[code.slice(0, 4)] ?? COUNTRIES[code.slice(0, 2)] ?? ["US"];
}
