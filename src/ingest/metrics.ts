import { Counter } from "prom-client";

export class IngestMetrics {
  /** `outcome` is `ok`, `incomplete`, `not_configured` or `failed`. */
  readonly runs = counter("runs_total", "Runs of an event source or a job, by how they ended.", ["task", "outcome"]);
  readonly revisions = counter("revisions_total", "Revisions of events that were recorded.", ["task"]);
  readonly restarts = counter("restarts_total", "Times that the ingestion thread died and was started again.", []);
}

function counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
  return new Counter({ name: `worldmon_ingest_${name}`, help, labelNames, registers: [] });
}
