/** A position in WGS 84 degrees. */
export interface Point {
  latitude: number;
  longitude: number;
}
