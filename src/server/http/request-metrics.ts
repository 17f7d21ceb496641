import { Counter, Histogram } from "prom-client";

/** What this process has answered, by route. */
export class RequestMetrics {
  readonly requests: Counter = new Counter({
    name: "worldmon_requests_total",
    help: "Requests answered.",
    labelNames: ["route", "status"],
    registers: [],
  });
  readonly durations: Histogram = new Histogram({
    name: "worldmon_request_duration_seconds",
    help: "Time to the end of the reply.",
    labelNames: ["route"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [],
  });

  record(route: string, status: number, seconds: number): void {
    this.requests.inc({ route, status });
    this.durations.observe({ route }, seconds);
  }
}
