import type { MessageInitShape as Init } from "@bufbuild/protobuf";
import type { HashRateSignalSchema, MiningCostSignalSchema } from "../../../gen/worldmon/economic/v1/economic_pb.js";
import { mean, round, roundedChange } from "../../base/numbers.js";
import { DAY_MS, MINUTE_MS } from "../../base/time.js";
import type { Mining } from "../../providers/mempool/index.js";
import type { Chart } from "../../providers/yahoo-finance/chart.js";
import { datedStatus, statusByThresholds } from "./signal-status.js";

const STEADY_WITHIN_PERCENT = 3;
const MIN_DAYS_PER_WEEK = 5;
const ASSUMED = { assumedJoulesPerTh: 25, assumedUsdPerKwh: 0.05 };
const HEALTHY_PRICE_TO_COST = 1.2;
const BLOCK_MS = 10 * MINUTE_MS;
const BLOCKS_TO_HALVING = 210_000;

const latestMs = (mining: Mining | undefined): number | undefined => mining?.hashRates.at(-1)?.atMs;

/** The mean rate of the week that ends `daysAgo` days before the latest day. Single days swing by a tenth. */
function weekMean(mining: Mining | undefined, daysAgo: number): number | undefined {
  const endMs = (latestMs(mining) ?? 0) - daysAgo * DAY_MS;
  const week = mining?.hashRates.filter(({ atMs }) => atMs <= endMs && atMs > endMs - 7 * DAY_MS) ?? [];
  return week.length < MIN_DAYS_PER_WEEK ? undefined : mean(week.map(({ hashesPerSecond }) => hashesPerSecond));
}

export function hashRate(mining: Mining | undefined, nowMs: number): Init<typeof HashRateSignalSchema> {
  const change30d = roundedChange(weekMean(mining, 30), weekMean(mining, 0));
  return {
    ...datedStatus(statusByThresholds(change30d, -STEADY_WITHIN_PERCENT, STEADY_WITHIN_PERCENT), nowMs, [
      latestMs(mining),
    ]),
    change30d,
  };
}

function blockSubsidy(mining: Mining | undefined): number | undefined {
  if (!mining?.retarget) return undefined;
  const blocksSince = Math.max((latestMs(mining) ?? 0) - mining.retarget.atMs, 0) / BLOCK_MS;
  return 50 / 2 ** Math.floor((mining.retarget.height + blocksSince) / BLOCKS_TO_HALVING);
}

export function miningCost(
  btc: Chart | undefined,
  mining: Mining | undefined,
  nowMs: number,
): Init<typeof MiningCostSignalSchema> {
  const [hashesPerSecond, blockSubsidyBtc] = [weekMean(mining, 0), blockSubsidy(mining)];
  const kilowatts = hashesPerSecond && ((hashesPerSecond / 1e12) * ASSUMED.assumedJoulesPerTh) / 1000;
  const usdPerDay = kilowatts && kilowatts * 24 * ASSUMED.assumedUsdPerKwh;
  const estCostUsd = usdPerDay && blockSubsidyBtc && round(usdPerDay / (blockSubsidyBtc * (DAY_MS / BLOCK_MS)), 2);
  const priceToCost = btc && estCostUsd ? round(btc.price / estCostUsd, 4) : undefined;
  const status = statusByThresholds(priceToCost, 1, HEALTHY_PRICE_TO_COST);
  return {
    ...datedStatus(status, nowMs, [btc?.quotedAtMs, latestMs(mining)]),
    ...ASSUMED,
    btcPrice: btc?.price,
    hashRateEhs: hashesPerSecond && round(hashesPerSecond / 1e18, 2),
    blockSubsidyBtc,
    estCostUsd,
    priceToCost,
  };
}
