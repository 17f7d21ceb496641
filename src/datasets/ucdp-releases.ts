import type { GeorefViolenceEvent } from "../../gen/worldmon/conflict/v1/conflict_pb.js";
import { monthAt, ucdp, ucdpMonthly } from "../providers/ucdp/releases.js";
import type { Call } from "../request/context.js";
import { Failure } from "../upstream/failure.js";

export interface MonthlyRelease {
  month: number;
  events: readonly GeorefViolenceEvent[];
}

const MONTHS_TRIED = 8;

/** UCDP has no "latest", so months are tried backwards, one at a time: a quick older answer must not win. */
export async function readNewestRelease(call: Call): Promise<MonthlyRelease | undefined> {
  const lastMonth = monthAt(call.nowMs) - 1;
  let failures = 0;
  for (let month = lastMonth; month > lastMonth - MONTHS_TRIED; month--) {
    const { value, failure } = await call.read(ucdpMonthly, month, { keptOnly: failures > 1 });
    if (value) return { month, events: value };
    if (failure) failures++;
  }
  const missing = new Failure("unreadable", `has no monthly release for the last ${MONTHS_TRIED} months`);
  if (failures === 0) call.report(ucdp, { failure: missing });
  return undefined;
}
