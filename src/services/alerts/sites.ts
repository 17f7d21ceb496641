import { createHash } from "node:crypto";
import { toJsonString } from "@bufbuild/protobuf";
import { type Site, SiteSchema } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { ApiError, invalid, quoted } from "../../base/errors.js";
import { Slice } from "../../base/slices.js";
import { areaOf } from "../../datasets/area.js";
import { readGeoJson } from "../../geo/geojson.js";
import type { StoredSite } from "../../store/alerts.js";
import { KEY_LIMITS, tooManyVertices } from "./limits.js";

export interface CheckedSites {
  sites: StoredSite[];
  vertices: number;
  hash: string;
}

/** A site that is no area is a 400, which starts with `labelOf` that site. */
export async function checkSites(
  sites: readonly Site[],
  labelOf = (site: Site, index: number): string => `sites[${index}]${site.name ? ` (${quoted(site.name)})` : ""}`,
): Promise<CheckedSites> {
  const checked: StoredSite[] = [];
  const hash = createHash("sha256");
  const slice = new Slice();
  let vertices = 0;
  for (const [index, site] of sites.entries()) {
    const placeId = await placeIdOf(site).catch((error: unknown) => {
      throw error instanceof ApiError ? invalid(`${labelOf(site, index)}: ${error.message}`) : error;
    });
    vertices += verticesOf(site);
    if (vertices > KEY_LIMITS.vertices) throw invalid(tooManyVertices);
    checked.push({ site, placeId });
    hash.update(`${siteKey(site)}${placeId}\n`);
    if (slice.spent()) await slice.next();
  }
  return { sites: checked, vertices, hash: hash.digest("hex") };
}

/** The same for sites whose fields are all equal. */
export function siteKey(site: Site): string {
  return toJsonString(SiteSchema, site);
}

async function placeIdOf(site: Site): Promise<string | undefined> {
  const area = await areaOf(site);
  if (!area) throw invalid("Give it lat and lon, a place, a geometry or a box.");
  return area.place?.id;
}

export function verticesOf({ geometry }: Site): number {
  const count = (nested: readonly unknown[]): number =>
    Array.isArray(nested[0]) ? nested.reduce<number>((sum, inner) => sum + count(inner as unknown[]), 0) : 1;
  return geometry ? readGeoJson(geometry).reduce((sum, { coordinates }) => sum + count(coordinates), 0) : 0;
}
