import { z } from "zod";
import { credential } from "../../base/settings.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeText } from "../../feeds/records.js";
import { unknownKey } from "../../feeds/unknown-key.js";
import { address } from "../../models/aircraft/contact.js";
import { type RegistryFeed, registryEntry, registryLookups } from "../../models/aircraft/registry-feed.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

const wingbitsKey = credential(
  "WINGBITS_API_KEY",
  "Adds serial numbers, build dates and engines to aircraft details.",
  "https://wingbits.com",
);

export const wingbits = defineProvider({
  id: "wingbits",
  name: "Wingbits",
  url: "https://wingbits.com",
  attribution: "Wingbits",
  licence: "By contract with Wingbits",
  commercialUse: "with-credential",
  settings: [wingbitsKey],
});

const details: Endpoint = {
  id: "details",
  baseUrl: "https://customer-api.wingbits.com/v1/flights/details/",
  minIntervalMs: 100,
  retry: false,
};

const text = z.union([z.number().transform(String), maybeText]).default("");
const Entry = z.object({
  icao24: address,
  registration: text,
  manufacturerIcao: text,
  manufacturerName: text,
  model: text,
  typecode: text,
  serialNumber: text,
  icaoAircraftType: text,
  operator: text,
  operatorCallsign: text,
  operatorIcao: text,
  owner: text,
  built: text,
  engines: text,
  categoryDescription: text,
});

export const wingbitsAircraft: RegistryFeed = defineFeed({
  id: "wingbits/aircraft",
  provider: wingbits,
  needs: [wingbitsKey],
  ...registryLookups,
  async load(icao24, io) {
    const headers = { "x-api-key": io.settings.text(wingbitsKey), accept: "application/json" };
    const entry = await io.fetch({ endpoint: details, path: icao24, headers, accept: [404] }, async (reply) =>
      reply.status === 404 ? undefined : reply.json(Entry),
    );
    return entry ? registryEntry(icao24, entry) : unknownKey(io);
  },
});

export default {
  provider: wingbits,
  feeds: [wingbitsAircraft],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
