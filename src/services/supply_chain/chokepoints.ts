import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  ChokepointStatusSchema,
  type GetChokepointStatusResponseSchema,
  ChokepointStatus_Status as Status,
} from "../../../gen/worldmon/supply_chain/v1/supply_chain_pb.js";
import { mean, round, roundedChange } from "../../base/numbers.js";
import { Slice } from "../../base/slices.js";
import { DAY_MS, isoDate } from "../../base/time.js";
import { derivedFrom } from "../../feeds/derived.js";
import { isInForce, type Notice, noticesNear } from "../../models/navigational-warnings.js";
import { type DailyTransits, portwatchTransits } from "../../providers/imf-portwatch/index.js";
import { ngaWarnings } from "../../providers/nga-msi/index.js";
import { type Chokepoint, chokepoints } from "../../reference/chokepoints.js";
import type { RequestContext } from "../../request/context.js";

const RECENT = { days: 7, minDays: 5 };
/** Whole weeks, so that every weekday weighs the same. */
const BASELINE = { days: 364, minDays: 56 };
const MIN_SHIPS_FOR_STATUS = 5;

export interface TransitSummary {
  date: string;
  transitsPerDay: number | undefined;
  baselineTransitsPerDay: number | undefined;
  changePercent: number | undefined;
  status: Status | undefined;
}

function statusOf(changePercent: number): Status {
  if (changePercent <= -50) return Status.SEVERELY_REDUCED;
  if (changePercent <= -25) return Status.REDUCED;
  return changePercent >= 25 ? Status.ELEVATED : Status.NORMAL;
}

/** Counts back from the newest day in the data, which is several days before today. */
function measure(transits: DailyTransits): TransitSummary {
  const newestMs = Math.max(...transits.keys());
  const meanTo = (lastMs: number, { days, minDays }: typeof RECENT): number | undefined => {
    const counts = [...transits].flatMap(([dayMs, ships]) =>
      dayMs <= lastMs && dayMs > lastMs - days * DAY_MS ? ships : [],
    );
    return counts.length >= minDays ? mean(counts) : undefined;
  };
  const recent = meanTo(newestMs, RECENT);
  const baseline = meanTo(newestMs - RECENT.days * DAY_MS, BASELINE);
  const changePercent = roundedChange(baseline, recent, 1);
  return {
    date: isoDate(newestMs),
    transitsPerDay: recent && round(recent, 1),
    baselineTransitsPerDay: baseline && round(baseline, 1),
    changePercent,
    status:
      changePercent !== undefined && (baseline ?? 0) >= MIN_SHIPS_FOR_STATUS ? statusOf(changePercent) : undefined,
  };
}

export const transitSummaryOf = derivedFrom(([transits]: [DailyTransits]) => measure(transits));

type NoticesByChokepoint = ReadonlyMap<Chokepoint, readonly Notice[]>;

async function locate([notices]: [readonly Notice[]]): Promise<NoticesByChokepoint> {
  const nearby = new Map<Chokepoint, Notice[]>();
  const slice = new Slice();
  for (const chokepoint of chokepoints) {
    nearby.set(chokepoint, noticesNear(notices, chokepoint.location, chokepoint.radiusKm));
    if (slice.spent()) await slice.next();
  }
  return nearby;
}

/** Expired notices are included. */
export const noticesByChokepoint = derivedFrom(locate);

const recordOf = derivedFrom(
  ([{ id, name, region, location }, days, activeWarnings]: [
    Chokepoint,
    DailyTransits | undefined,
    number | undefined,
  ]) =>
    create(ChokepointStatusSchema, {
      id,
      name,
      region,
      location,
      ...(days && transitSummaryOf([days])),
      activeWarnings,
    }),
);

export async function readChokepoints(
  context: RequestContext,
): Promise<MessageInitShape<typeof GetChokepointStatusResponseSchema>> {
  const [transits, warnings] = await Promise.all([
    context.need(portwatchTransits, null),
    context.read(ngaWarnings, null),
  ]);
  const nearby = warnings.value && (await noticesByChokepoint([warnings.value]));
  return {
    chokepoints: chokepoints.map((chokepoint) => {
      const activeWarnings = nearby?.get(chokepoint)?.filter((notice) => isInForce(notice, context.nowMs)).length;
      return recordOf([chokepoint, transits.get(chokepoint.portwatchId), activeWarnings]);
    }),
  };
}
