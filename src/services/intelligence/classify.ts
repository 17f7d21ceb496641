import { z } from "zod";
import type { ClassifyEventRequest } from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { DAY_MS, yearOf } from "../../base/time.js";
import type { Models } from "../../datasets/language-models.js";
import {
  CLASSES,
  classifyByKeywords,
  type EventClassification,
  SEVERITIES,
} from "../../models/classification/keywords.js";
import { llm } from "../../providers/llm/servers.js";
import type { RequestContext } from "../../request/context.js";

const MAX_REASONING = 600;

// Models vary case and spacing, which changes nothing. Any other variation is rejected.
const name = z.string().transform((text) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_"),
);
const Answer: z.ZodType<EventClassification> = z.object({
  classification: name.pipe(z.enum(CLASSES)),
  severity: name.pipe(z.enum(SEVERITIES)),
  confidence: z.number().min(0).max(1),
  reasoning: z.string().transform((text) => text.trim().slice(0, MAX_REASONING)),
});

const instructions =
  "Classify the event_description. If there is a context, use it as background only. Answer with one JSON object with " +
  `these keys. classification: one of ${CLASSES.join(", ")}. severity: low (no harm or disruption), medium (local ` +
  "harm, or under 10 deaths), high (10 to 99 deaths, or national disruption) or critical (100 deaths or more, or an " +
  "international crisis); a look back at a past event is low. " +
  "confidence: a number from 0 to 1. reasoning: one or two sentences in English.";

export async function classifyEvent(
  { eventDescription, context: background }: ClassifyEventRequest,
  context: RequestContext,
  models: Models,
): Promise<EventClassification & { model: string }> {
  const data = { event_description: eventDescription, context: background || undefined };
  const answer = await models.firstJson(context, { instructions, data, cacheForMs: DAY_MS, maxTokens: 1200 }, Answer);
  if (answer) return { ...answer.value, model: answer.model };
  context.note(llm, "No model answered, so English keywords decided");
  return { ...classifyByKeywords(eventDescription, background, yearOf(context.nowMs)), model: "keyword-classifier" };
}
