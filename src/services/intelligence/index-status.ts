import type { IndexStatus, TensionPair } from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { HOUR_MS } from "../../base/time.js";
import { Recorder } from "../../datasets/series/recorder.js";
import { indexSubject, indexWithTensionSubject } from "../../datasets/series/subjects.js";
import { pizzintIndex, pizzintTension } from "../../providers/pizzint/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";

/** Venues are measured about hourly. */
const STALE_AFTER_MS = 2 * HOUR_MS;

export function indexRecorder(deps: Deps, includeTension: boolean): Recorder<typeof indexSubject.schema> {
  const subject = includeTension ? indexWithTensionSubject : indexSubject;
  return new Recorder(subject, deps, (context) => indexStatus(includeTension, context));
}

async function indexStatus(
  includeTension: boolean,
  context: RequestContext,
): Promise<{ index: IndexStatus | undefined; tensionPairs: TensionPair[] | undefined }> {
  const [{ value: index }, tension] = await Promise.all([
    context.read(pizzintIndex, null),
    includeTension ? context.read(pizzintTension, null) : undefined,
  ]);
  if (!index && !tension?.value) throw context.toUnavailableError();
  const hasAged = index && context.nowMs - Number(index.updatedAt) > STALE_AFTER_MS;
  return { index: hasAged ? { ...index, dataFreshness: "stale" } : index, tensionPairs: tension?.value };
}
