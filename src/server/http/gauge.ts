export interface Sample {
  labels: Record<string, string | number>;
  value: number;
}

export function gauge(name: string, help: string, values: Sample[]): object {
  return { type: "gauge", name: `worldmon_${name}`, help, values, aggregator: "sum" };
}
