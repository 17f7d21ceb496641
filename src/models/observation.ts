/** One value of an economic time series. */
export interface Observation {
  /** The first day of the period, at 00:00 UTC. */
  atMs: number;
  value: number;
}
