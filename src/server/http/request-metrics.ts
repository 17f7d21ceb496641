import { Tally } from "../../base/tally.js";

export const DURATION_BOUNDS_SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, Number.POSITIVE_INFINITY];

/** What this process has answered, by route. Plain counts keep the metrics library off the request path. */
export class RequestMetrics {
  /** By route and status. */
  readonly requests = new Tally();
  readonly durations = new Map<string, { counts: number[]; totalSeconds: number }>();

  record(route: string, status: number, seconds: number): void {
    this.requests.add(route, status);
    let own = this.durations.get(route);
    if (!own) {
      own = { counts: DURATION_BOUNDS_SECONDS.map(() => 0), totalSeconds: 0 };
      this.durations.set(route, own);
    }
    let bucket = 0;
    while (seconds > (DURATION_BOUNDS_SECONDS[bucket] as number)) bucket++;
    own.counts[bucket] = (own.counts[bucket] as number) + 1;
    own.totalSeconds += seconds;
  }
}
