import type {
  GetIndexStatusRequest,
  IndexStatus,
  TensionPair,
} from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { pizzintIndex, pizzintTension } from "../../providers/pizzint/index.js";
import type { Call } from "../../request/context.js";

/** Venues are measured about hourly. */
const STALE_AFTER_MS = 2 * HOUR_MS;

export async function indexStatus(
  { includeTension }: GetIndexStatusRequest,
  call: Call,
): Promise<{ index: IndexStatus | undefined; tensionPairs: TensionPair[] | undefined }> {
  const [{ value: index }, tension] = await Promise.all([
    call.read(pizzintIndex, null),
    includeTension ? call.read(pizzintTension, null) : undefined,
  ]);
  if (!index && !tension?.value) throw call.refusal();
  const hasAged = index && call.nowMs - Number(index.updatedAt) > STALE_AFTER_MS;
  return { index: hasAged ? { ...index, dataFreshness: "stale" } : index, tensionPairs: tension?.value };
}
