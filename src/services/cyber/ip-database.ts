import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { z } from "zod";
import type { Setting } from "../../base/settings.js";
import { maybeNumber } from "../../feeds/records.js";
import { type Point, reportedPoint } from "../../geo/geometry.js";
import { countryByCode } from "../../reference/countries.js";

export const geoIpFile: Setting<string | undefined> = {
  name: "WORLDMON_GEOIP_FILE",
  about: "An IP location database (.mmdb), to place the cyber threats whose source gives no country.",
  schema: z
    .string()
    .refine((path) => statSync(path, { throwIfNoEntry: false })?.isFile(), "must be the path of a file")
    .optional(),
};

export interface AddressPlace {
  country: string | undefined;
  point: Point | undefined;
}

export type IpDatabase = (address: string) => AddressPlace | undefined;

const coordinates = { latitude: maybeNumber, longitude: maybeNumber };
// MaxMind and DB-IP nest their fields; IPinfo and ip-location-db keep them flat.
const Entry = z.object({
  country: z
    .union([z.string(), z.object({ iso_code: z.string().optional() }).transform(({ iso_code }) => iso_code)])
    .optional(),
  country_code: z.string().optional(),
  location: z.object(coordinates).optional(),
  ...coordinates,
});

/** Throws when the file is not such a database. */
export async function openIpDatabase(path: string): Promise<IpDatabase> {
  const { Reader } = await import("mmdb-lib");
  const reader = new Reader(await readFile(path));
  return (address) => {
    // The reader would take the first 32 bits of an IPv6 address for an IPv4 one.
    if (isIP(address) > reader.metadata.ipVersion) return undefined;
    const entry = Entry.safeParse(reader.get(address)).data;
    if (!entry) return undefined;
    const { latitude, longitude } = entry.location ?? entry;
    return {
      country: countryByCode(entry.country_code ?? entry.country ?? "")?.alpha2,
      point: reportedPoint(latitude, longitude),
    };
  };
}
