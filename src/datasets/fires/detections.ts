import { LRUCache } from "lru-cache";
import type { FireDetection } from "../../../gen/worldmon/wildfire/v1/wildfire_pb.js";
import { rememberingLast } from "../../base/lazy.js";
import { isoSecond, MINUTE_MS } from "../../base/time.js";
import { countryAt } from "../../geo/borders.js";
import { latitudeOf, longitudeOf, satelliteOf, spotText } from "../../models/fires/spot.js";
import { confidenceOf, dayNightOf, type FireTable } from "../../models/fires/table.js";
import type { FireMatch } from "./search.js";

const CACHED_PER_TABLE = 2000;
const cacheByTable = new WeakMap<FireTable, LRUCache<number, FireDetection>>();

/** Converts a row to a frozen record. Recent records are cached, so their encoded bytes are reused. */
export function detectionOf(found: FireMatch): FireDetection {
  let cache = cacheByTable.get(found.table);
  if (!cache) {
    cache = new LRUCache({ max: CACHED_PER_TABLE });
    cacheByTable.set(found.table, cache);
  }
  let detection = cache.get(found.row);
  if (!detection) {
    detection = Object.freeze(toDetection(found));
    Object.freeze(detection.location);
    cache.set(found.row, detection);
  }
  return detection;
}

const minuteText = rememberingLast((ms) => isoSecond(ms).slice(0, 16).replace(/[-:]/g, ""));

/** Neither cached nor frozen, for a record that is read once. */
export function toDetection({ table, row, minute, spot }: FireMatch): FireDetection {
  const location = {
    $typeName: "worldmon.core.v1.GeoCoordinates" as const,
    latitude: latitudeOf(spot),
    longitude: longitudeOf(spot),
  };
  const flags = table.flags[row] as number;
  const detectedAtMs = minute * MINUTE_MS;
  return {
    $typeName: "worldmon.wildfire.v1.FireDetection",
    id: `${minuteText(detectedAtMs)}-${spotText(spot)}`,
    location,
    brightness: twoDecimals(table.brightnessK[row]),
    frp: twoDecimals(table.frpMw[row]),
    confidence: confidenceOf(flags) || undefined,
    satellite: satelliteOf(spot).name,
    detectedAt: BigInt(detectedAtMs),
    country: countryAt(location)?.alpha2 ?? "",
    dayNight: dayNightOf(flags),
  };
}

/** Restores the two decimals that FIRMS published from a single-precision value. */
function twoDecimals(value: number | undefined): number | undefined {
  return value !== undefined && Number.isFinite(value) ? Math.round(value * 100) / 100 + 0 : undefined;
}
