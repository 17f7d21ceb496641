import type { z } from "zod";
import type { Loaded } from "../feeds/feed.js";
import { cloudModel, localModel, type Prompt, premiumModel, type Question } from "../providers/llm/chat.js";
import { type Completion, jsonIn } from "../providers/llm/reply.js";
import { llm, SERVERS, TIERS, type Tier } from "../providers/llm/servers.js";
import type { RequestContext } from "../request/context.js";
import type { Deps } from "../request/domain.js";
import { Failure } from "../upstream/failure.js";
import { withinBudget } from "./token-budget.js";

export interface ModelAnswer<Value = string> {
  value: Value;
  tier: Tier;
  model: string;
  /** In the answer. 0 when the provider gave no count. */
  tokens: number;
  cached: boolean;
  generatedAtMs: number;
}

interface Form {
  wantsJson: boolean;
  accepts?(text: string): boolean;
}

const FEEDS = { local: localModel, cloud: cloudModel, premium: premiumModel };
const TEXT: Form = { wantsJson: false };

/**
 * Asks language models. Answers are cached, identical prompts at the same time make one call, and what happened goes
 * into the reply's `sources` under the provider `llm`.
 */
export class Models {
  constructor(private readonly deps: Pick<Deps, "store" | "settings" | "clock">) {}

  /** One provider's text, or why it gave none. */
  async ask(context: RequestContext, tier: Tier, prompt: Prompt): Promise<ModelAnswer | Failure> {
    const outcome = await this.#read(context, tier, prompt, TEXT);
    if (outcome instanceof Failure) context.report(llm, { failure: outcome, label: tier });
    else context.report(llm, { fetchedAtMs: outcome.generatedAtMs });
    return outcome;
  }

  /** The text of the first provider that gives one. Undefined when none is configured or all fail. */
  firstText(context: RequestContext, prompt: Prompt): Promise<ModelAnswer | undefined> {
    return this.#first(context, prompt, TEXT);
  }

  /**
   * The same for a JSON object. The instructions must say "JSON" and name the keys. An answer that fails the schema is
   * not cached, and the next provider is asked.
   */
  async firstJson<Value>(
    context: RequestContext,
    prompt: Prompt,
    schema: z.ZodType<Value>,
  ): Promise<ModelAnswer<Value> | undefined> {
    const accepts = (text: string): boolean => schema.safeParse(jsonIn(text)).success;
    const answer = await this.#first(context, prompt, { wantsJson: true, accepts });
    return answer && { ...answer, value: schema.parse(jsonIn(answer.value)) };
  }

  async #first(context: RequestContext, prompt: Prompt, form: Form): Promise<ModelAnswer | undefined> {
    const failures: { failure: Failure; label: Tier }[] = [];
    // A cached answer saves waiting for an earlier provider to fail again.
    for (const cacheOnly of [true, false]) {
      for (const tier of TIERS) {
        const outcome = await this.#read(context, tier, prompt, form, cacheOnly);
        if (outcome instanceof Failure) {
          if (!cacheOnly) failures.push({ failure: outcome, label: tier });
          continue;
        }
        context.report(llm, { fetchedAtMs: outcome.generatedAtMs });
        for (const { failure, label } of failures)
          if (failure.kind !== "not_configured") context.note(llm, `Passed over ${label}: ${failure.message}`);
        return outcome;
      }
    }
    for (const failure of failures) context.report(llm, failure);
    return undefined;
  }

  async #read(
    context: RequestContext,
    tier: Tier,
    prompt: Prompt,
    form: Form,
    cacheOnly = false,
  ): Promise<ModelAnswer | Failure> {
    if (context.parts.isWithoutModel) return new Failure("not_configured", "a model needs a key with the ai scope");
    const { settings } = this.deps;
    const { instructions, data, cacheForMs, maxTokens } = prompt;
    const askedOf = `${settings.get(SERVERS[tier].url)} ${settings.get(SERVERS[tier].model)}`;
    const question: Question = { instructions, data, cacheForMs, maxTokens, wantsJson: form.wantsJson, askedOf };
    const { snapshot, failure, fetchedNow } = await context.readUnreported(FEEDS[tier], question, {
      cacheOnly,
      // Model calls have their own rate limit and budget, so they do not count as the caller's fetches.
      mayFetch: undefined,
      wrapLoad: async (load) => {
        const complete = load as () => Promise<Loaded<Completion>>;
        const loaded = await withinBudget(this.deps, context.parts.account, tier, prompt, complete);
        if (form.accepts?.(loaded.value.text) !== false) return loaded;
        throw new Failure("unreadable", "the model's answer was not in the form asked for", { retryAfterMs: 0 });
      },
    });
    if (!snapshot) return failure;
    const { text, model, answerTokens = 0 } = snapshot.value;
    // Another release, with a wider schema, may have cached it.
    if (form.accepts?.(text) === false)
      return new Failure("unreadable", "its kept answer is not in the form asked for");
    return { value: text, tier, model, tokens: answerTokens, cached: !fetchedNow, generatedAtMs: snapshot.fetchedAtMs };
  }
}
