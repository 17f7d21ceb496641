import type { GeorefViolenceEvent } from "../../gen/worldmon/conflict/v1/conflict_pb.js";
import { monthAt, ucdp, ucdpMonthly } from "../providers/ucdp/releases.js";
import type { RequestContext } from "../request/context.js";
import { Failure } from "../upstream/failure.js";

export interface MonthlyRelease {
  month: number;
  events: readonly GeorefViolenceEvent[];
}

const MONTHS_TRIED = 8;

/** UCDP has no "latest", so months are tried backwards, one at a time: a quick older answer must not win. */
export async function readNewestRelease(context: RequestContext): Promise<MonthlyRelease | undefined> {
  const lastMonth = monthAt(context.nowMs) - 1;
  let failures = 0;
  for (let month = lastMonth; month > lastMonth - MONTHS_TRIED; month--) {
    const { value, failure } = await context.read(ucdpMonthly, month, { cacheOnly: failures > 1 });
    if (value) return { month, events: value };
    if (failure) failures++;
  }
  const missing = new Failure("unreadable", `has no monthly release for the last ${MONTHS_TRIED} months`);
  if (failures === 0) context.report(ucdp, { failure: missing });
  return undefined;
}
