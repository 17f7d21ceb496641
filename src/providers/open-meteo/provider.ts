import { credential, type Settings } from "../../base/settings.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { UpstreamRequest } from "../../upstream/request.js";

const apiKey = credential(
  "OPEN_METEO_API_KEY",
  "Allows commercial use of climate data. The archive needs the Professional plan.",
  "https://open-meteo.com/en/pricing",
);

const FREE_QUOTAS = [
  { calls: 600, perMs: MINUTE_MS },
  { calls: 5000, perMs: HOUR_MS },
  { calls: 10_000, perMs: DAY_MS },
];

export const openMeteo = defineProvider({
  id: "open-meteo",
  name: "Open-Meteo historical weather",
  url: "https://open-meteo.com",
  attribution: "Weather data by Open-Meteo.com, from ERA5 of the Copernicus Climate Change Service",
  licence: "CC BY 4.0; the free API is for non-commercial use",
  commercialUse: "with-credential",
  settings: [apiKey],
  quotas: (settings) => (settings.get(apiKey) ? [] : FREE_QUOTAS),
});

// It serves one request at a time for each address.
const limits = { timeoutMs: 30 * SECOND_MS, concurrency: 1, retry: false };
const free: Endpoint = { id: "archive", baseUrl: "https://archive-api.open-meteo.com/v1/archive", ...limits };
const paid: Endpoint = { id: "customer", baseUrl: "https://customer-archive-api.open-meteo.com/v1/archive", ...limits };

export function archiveRequest(settings: Settings, query: UpstreamRequest["query"], cost: number): UpstreamRequest {
  const key = settings.get(apiKey);
  return {
    endpoint: key ? paid : free,
    // The default model changes over the years, and the gap between models would read as an anomaly or a trend.
    query: { ...query, timezone: "GMT", models: "era5" },
    headers: { "x-api-key": key },
    cost,
  };
}
