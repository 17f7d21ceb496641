import type { Resource } from "../parts.js";

export const metrics: Resource = {
  paths: ["/metrics"],
  async create(parts) {
    const { METRICS_TYPE, renderMetrics } = await import("./prometheus.js");
    return async ({ response }, caller) => {
      parts.authenticator.requireKey(caller, "/metrics");
      const text = await renderMetrics(parts);
      response.writeHead(200, { "content-type": METRICS_TYPE, "cache-control": "no-store" }).end(text);
    };
  },
};
