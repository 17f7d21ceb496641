import { isIP } from "node:net";
import { create } from "@bufbuild/protobuf";
import { GeoCoordinatesSchema } from "../../../gen/worldmon/core/v1/types_pb.js";
import {
  type CyberThreat,
  CyberThreat_LocationPrecision as Precision,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { groupBy } from "../../base/maps.js";
import { newestFirst, sortedBy } from "../../base/order.js";
import { representativePoint } from "../../geo/borders.js";
import { hostOf, MAX_TAGS } from "../../models/threats.js";
import { endOfDay } from "../../request/range.js";
import type { IpDatabase } from "./ip-database.js";

/**
 * One threat for each indicator, the most recently seen first. Among equally severe reports, the first takes
 * precedence.
 */
export function mergeThreats(reports: readonly CyberThreat[], database: IpDatabase | undefined): CyberThreat[] {
  const byId = groupBy(reports, ({ id }) => id);
  const threats = [...byId.values()].map((same) => withLocation(mergeReports(same), database));
  return sortedBy(threats, ({ lastSeenAt, id }) => newestFirst(lastSeenAt ?? 0, id));
}

function mergeReports(reports: CyberThreat[]): CyberThreat {
  const leading = reports.sort((a, b) => b.severity - a.severity)[0] as CyberThreat;
  if (reports.length === 1) return leading;
  const times = reports
    .flatMap(({ firstSeenAt, lastSeenAt }) => [firstSeenAt ?? [], lastSeenAt ?? []].flat())
    .sort((a, b) => Number(a - b));
  return {
    ...leading,
    country: reports.find(({ country }) => country)?.country ?? "",
    malwareFamily: reports.find(({ malwareFamily }) => malwareFamily)?.malwareFamily ?? "",
    tags: [...new Set(reports.flatMap(({ tags }) => tags))].slice(0, MAX_TAGS),
    firstSeenAt: reports.some(({ firstSeenAt }) => firstSeenAt !== undefined) ? times[0] : undefined,
    lastSeenAt: times.at(-1),
    dateOnly:
      reports.some(({ dateOnly, lastSeenAt = 0 }) => dateOnly && endOfDay(lastSeenAt) >= (times.at(-1) ?? 0)) ||
      undefined,
    providers: [...new Set(reports.flatMap(({ providers }) => providers))],
  };
}

/** The source's country takes precedence. The database's point is used only if it is in the same country. */
function withLocation(threat: CyberThreat, database: IpDatabase | undefined): CyberThreat {
  const address = database && addressOf(threat);
  const place = address ? database(address) : undefined;
  const country = threat.country || (place?.country ?? "");
  const exact = place?.country === country ? place.point : undefined;
  const point = exact ?? representativePoint(country);
  if (!point) return threat;
  const locationPrecision = exact ? Precision.ADDRESS : Precision.COUNTRY;
  return { ...threat, country, location: create(GeoCoordinatesSchema, point), locationPrecision };
}

/** A name is never resolved: the query would reach its owner's name server. */
function addressOf(threat: CyberThreat): string | undefined {
  const host = hostOf(threat).replace(/^\[|\]$/g, "");
  return isIP(host) ? host : undefined;
}
