import type { ArmedConflictEvent, UnrestEvent } from "../../gen/worldmon/conflict/v1/conflict_pb.js";
import type { Point } from "../geo/geometry.js";

export type ConflictEvent = ArmedConflictEvent | UnrestEvent;

/** The two records have the same fields, so either can be made from these. */
export type ConflictFields = Partial<Omit<ConflictEvent, "$typeName" | "$unknown" | "location">> & {
  location?: Point | undefined;
};

/** Such as "Battles in Gao, Mali: 12 reported killed". */
export function researchedTitle(eventType: string, town: string, countryName: string, deaths?: number): string {
  const place = (town.endsWith(countryName) ? [town] : [town, countryName]).filter(Boolean).join(", ");
  return `${eventType}${place && ` in ${place}`}${deaths ? `: ${deaths} reported killed` : ""}`;
}
