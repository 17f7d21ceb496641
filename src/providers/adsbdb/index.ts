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

export const adsbdb = defineProvider({
  id: "adsbdb",
  name: "adsbdb",
  url: "https://www.adsbdb.com",
  attribution: "adsbdb, with aircraft data from PlaneBase",
  licence: "No data licence is stated",
  commercialUse: "unclear",
  // Half of its limit of 512, because its rate window may not line up with ours.
  quotas: () => [{ calls: 256, perMs: MINUTE_MS }],
});

const aircraft: Endpoint = { id: "aircraft", baseUrl: "https://api.adsbdb.com/v0/aircraft/", concurrency: 8 };

const Entry = z.object({
  mode_s: address,
  registration: maybeText,
  manufacturer: maybeText,
  type: maybeText,
  icao_type: maybeText,
  registered_owner: maybeText,
  registered_owner_operator_flag_code: maybeText,
});
const Envelope = z.object({ response: z.union([z.object({ aircraft: Entry }), z.literal("unknown aircraft")]) });

export const adsbdbAircraft: RegistryFeed = defineFeed({
  id: "adsbdb/aircraft",
  provider: adsbdb,
  ...registryLookups,
  async load(icao24, io) {
    const { response } = await io.json({ endpoint: aircraft, path: icao24, accept: [404] }, Envelope);
    if (response === "unknown aircraft") return unknownKey(io);
    const entry = response.aircraft;
    return registryEntry(icao24, {
      icao24: entry.mode_s,
      registration: entry.registration,
      manufacturerName: entry.manufacturer,
      model: entry.type,
      typecode: entry.icao_type,
      owner: entry.registered_owner,
      operator: entry.registered_owner,
      operatorIcao: operatorCodeOf(entry.registered_owner_operator_flag_code, entry.icao_type),
    });
  },
});

export default {
  provider: adsbdb,
  feeds: [adsbdbAircraft],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
