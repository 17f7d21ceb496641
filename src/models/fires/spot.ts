// A spot is latitude, longitude and satellite in one whole number below 2^53, which sorts as the detection's id does.

/** In the order of their ids. A spot holds an index into this, so a change needs a new revision of the feeds. */
export const SATELLITES = [
  { id: "aqua", name: "Aqua", codes: ["A", "Aqua"] },
  { id: "n20", name: "NOAA-20", codes: ["N20", "1"] },
  { id: "n21", name: "NOAA-21", codes: ["N21", "2"] },
  { id: "npp", name: "Suomi NPP", codes: ["N"] },
  { id: "terra", name: "Terra", codes: ["T", "Terra"] },
];

/** FIRMS publishes five decimals. */
const STEPS_PER_DEGREE = 1e5;
const SATELLITE_SPAN = 8;
const LONGITUDE_SPAN = 360 * STEPS_PER_DEGREE + 1;

export function spotOf(latitude: number, longitude: number, satellite: number): number {
  const north = Math.round((latitude + 90) * STEPS_PER_DEGREE);
  const east = Math.round((longitude + 180) * STEPS_PER_DEGREE);
  return (north * LONGITUDE_SPAN + east) * SATELLITE_SPAN + satellite;
}

const northOf = (spot: number): number => Math.floor(Math.floor(spot / SATELLITE_SPAN) / LONGITUDE_SPAN);
const eastOf = (spot: number): number => Math.floor(spot / SATELLITE_SPAN) - northOf(spot) * LONGITUDE_SPAN;

// Dividing last gives exactly the number that the published text reads as.
export const latitudeOf = (spot: number): number => (northOf(spot) - 90 * STEPS_PER_DEGREE) / STEPS_PER_DEGREE;
export const longitudeOf = (spot: number): number => (eastOf(spot) - 180 * STEPS_PER_DEGREE) / STEPS_PER_DEGREE;

export function satelliteOf(spot: number): { id: string; name: string } {
  return SATELLITES[spot % SATELLITE_SPAN] as (typeof SATELLITES)[number];
}

export function spotText(spot: number): string {
  const digits = (steps: number): string => String(steps).padStart(8, "0");
  return `${digits(northOf(spot))}-${digits(eastOf(spot))}-${satelliteOf(spot).id}`;
}
