import { z } from "zod";
import { MINUTE_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { maybeText } from "../../feeds/records.js";
import { unknownKey } from "../../feeds/unknown-key.js";
import { address } from "../../models/aircraft/contact.js";
import {
  operatorCodeOf,
  type RegistryFeed,
  registryEntry,
  registryLookups,
} from "../../models/aircraft/registry-feed.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";

export const hexdb = defineProvider({
  id: "hexdb",
  name: "hexdb.io",
  url: "https://hexdb.io",
  attribution: "hexdb.io",
  licence: "No licence is stated",
  commercialUse: "unclear",
  // Half of its reported limit of 1,000, because its rate window may not line up with ours.
  quotas: () => [{ calls: 500, perMs: 5 * MINUTE_MS }],
});

const aircraft: Endpoint = { id: "aircraft", baseUrl: "https://hexdb.io/api/v1/aircraft/", concurrency: 8 };

const Entry = z.object({
  ModeS: address,
  Registration: maybeText,
  Manufacturer: maybeText,
  Type: maybeText,
  ICAOTypeCode: maybeText,
  RegisteredOwners: maybeText,
  OperatorFlagCode: maybeText,
});
// It can come with status 200 too.
const NotFound = z.object({ error: z.string().regex(/not found/i) });

export const hexdbAircraft: RegistryFeed = defineFeed({
  id: "hexdb/aircraft",
  provider: hexdb,
  ...registryLookups,
  async load(icao24, io) {
    const entry = await io.json({ endpoint: aircraft, path: icao24, accept: [404] }, z.union([Entry, NotFound]));
    if ("error" in entry) return unknownKey(io);
    return registryEntry(icao24, {
      icao24: entry.ModeS,
      registration: entry.Registration,
      manufacturerName: entry.Manufacturer,
      model: entry.Type,
      typecode: entry.ICAOTypeCode,
      owner: entry.RegisteredOwners,
      operator: entry.RegisteredOwners,
      operatorIcao: operatorCodeOf(entry.OperatorFlagCode, entry.ICAOTypeCode),
    });
  },
});

export default {
  provider: hexdb,
  feeds: [hexdbAircraft],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
