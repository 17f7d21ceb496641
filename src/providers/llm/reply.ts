import { z } from "zod";
import { Failure } from "../../upstream/failure.js";
import type { Reply } from "../../upstream/reply.js";
import { withoutReasoning } from "./reasoning.js";

export interface Completion {
  /** With the reasoning removed. */
  text: string;
  model: string;
  answerTokens: number | undefined;
  /** What was billed: the prompt and the answer. */
  totalTokens: number | undefined;
  /** Why the text is unusable. Its tokens are still billed. */
  flaw: string | undefined;
}

const maybeCount = z.int32().min(0).optional().catch(undefined);
const TextPart = z.object({ type: z.literal("text"), text: z.string() });
const OtherPart = z.object({ type: z.string().refine((type) => type !== "text") }).transform(() => ({ text: "" }));
const Parts = z.array(z.union([TextPart, OtherPart])).transform((parts) => parts.map(({ text }) => text).join(""));
const Chat = z.object({
  model: z.string().optional().catch(undefined),
  error: z.unknown().optional(),
  choices: z
    .array(
      z.object({
        finish_reason: z.string().nullish(),
        error: z.unknown().optional(),
        message: z.object({ content: z.union([z.string(), Parts]).nullish() }).nullish(),
      }),
    )
    .nullish(),
  usage: z.object({ completion_tokens: maybeCount, total_tokens: maybeCount }).nullish(),
});

const ERROR_BY_FINISH_REASON = new Map([
  ["length", "the model's answer was cut off"],
  ["content_filter", "the model's answer was stopped by a content filter"],
]);

export async function readCompletion(reply: Reply, askedModel: string): Promise<Completion> {
  const { model, error, choices, usage } = await reply.json(Chat);
  const choice = choices?.[0];
  // OpenRouter has sent its status by the time that the model behind it fails.
  if (error || choice?.error || choice?.finish_reason === "error") {
    throw new Failure("unreachable", `sent an error with status ${reply.status}`, { status: reply.status });
  }
  if (!choice?.message) throw new Failure("unreadable", "answered with no message");
  const text = withoutReasoning(choice.message.content ?? "");
  return {
    text,
    model: withoutPath(model || askedModel),
    answerTokens: usage?.completion_tokens,
    totalTokens: usage?.total_tokens,
    flaw: ERROR_BY_FINISH_REASON.get(choice.finish_reason ?? "") ?? (text ? undefined : "the model's answer was empty"),
  };
}

/** llama.cpp names a model by its file path. The directory is private, so it is removed. */
function withoutPath(model: string): string {
  return /^[/.~]|\\|^[a-z]:\/|\.gguf$/i.test(model) ? (model.split(/[/\\]/).at(-1) ?? "") : model;
}

/** The JSON object in an answer, which models often wrap in a code fence or a sentence. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch {
    return undefined;
  }
}
