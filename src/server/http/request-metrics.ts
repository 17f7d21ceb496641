import { addTo } from "../../base/maps.js";

const BUCKETS_SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, Number.POSITIVE_INFINITY];
const DURATION = "worldmon_request_duration_seconds";

interface Tally {
  byStatus: Map<number, number>;
  /** By the least bucket that holds them. */
  byBucket: Map<number, number>;
  seconds: number;
}

/** What this process has answered, by route. prom-client's own counters would take a twentieth of a cached request. */
export class RequestMetrics {
  readonly #tallies = new Map<string, Tally>();

  record(route: string, status: number, seconds: number): void {
    let tally = this.#tallies.get(route);
    if (!tally) {
      tally = { byStatus: new Map(), byBucket: new Map(), seconds: 0 };
      this.#tallies.set(route, tally);
    }
    addTo(tally.byStatus, status, 1);
    addTo(
      tally.byBucket,
      BUCKETS_SECONDS.findIndex((most) => seconds <= most),
      1,
    );
    tally.seconds += seconds;
  }

  /** In the form that prom-client's registries aggregate. */
  metrics(): object[] {
    const tallies = [...this.#tallies];
    const requests = tallies.flatMap(([route, { byStatus }]) =>
      [...byStatus].map(([status, value]) => ({ labels: { route, status }, value })),
    );
    const durations = tallies.flatMap(([route, tally]) => histogramOf(route, tally));
    return [
      { type: "histogram", name: DURATION, help: "Time to the end of the reply.", values: durations },
      { type: "counter", name: "worldmon_requests_total", help: "Requests answered.", values: requests },
    ].map((metric) => ({ ...metric, aggregator: "sum" }));
  }
}

function histogramOf(route: string, { byBucket, seconds }: Tally): object[] {
  let count = 0;
  const buckets = BUCKETS_SECONDS.map((most, index) => {
    count += byBucket.get(index) ?? 0;
    const le = Number.isFinite(most) ? most : "+Inf";
    return { metricName: `${DURATION}_bucket`, labels: { route, le }, value: count };
  });
  return [
    ...buckets,
    { metricName: `${DURATION}_sum`, labels: { route }, value: seconds },
    { metricName: `${DURATION}_count`, labels: { route }, value: count },
  ];
}
