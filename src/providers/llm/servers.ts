import { z } from "zod";
import { type Credential, credential, httpUrlSchema, type Setting, type Settings } from "../../base/settings.js";
import { SECOND_MS } from "../../base/time.js";
import { defineProvider, type Endpoint } from "../../upstream/provider.js";

/** In the order in which they are tried. */
export const TIERS = ["local", "cloud", "premium"] as const;
export type Tier = (typeof TIERS)[number];

/** A server that speaks OpenAI's chat completions. */
export interface ModelServer {
  readonly tier: Tier;
  readonly url: Setting<string | undefined>;
  readonly model: Setting<string>;
  readonly key: Credential;
  readonly timeoutMs: number;
  /** The request fields that turn thinking down, which each server spells in its own way. */
  lessThinking(model: string): object;
}

const SANDBOX_LOCAL_URL = "https://local-model.invalid/v1";
const HOSTED_TIMEOUT_MS = 45 * SECOND_MS;

function modelSetting(tier: Tier, model: string): Setting<string> {
  const name = `WORLDMON_LLM_${tier.toUpperCase()}_MODEL`;
  return { name, about: `The model that the ${tier} provider is asked for.`, schema: z.string().default(model) };
}

function hostedUrlSetting(tier: Tier, url: string): Setting<string> {
  const name = `WORLDMON_LLM_${tier.toUpperCase()}_URL`;
  const about = `The ${tier} provider's OpenAI-compatible address.`;
  return { name, about, schema: httpUrlSchema.default(url), sandboxValue: url };
}

export const SERVERS: Readonly<Record<Tier, ModelServer>> = {
  local: {
    tier: "local",
    url: {
      name: "WORLDMON_LLM_LOCAL_URL",
      about: "Your own OpenAI-compatible model server, such as http://localhost:11434/v1 for Ollama.",
      schema: httpUrlSchema.optional(),
      sandboxValue: SANDBOX_LOCAL_URL,
    },
    model: modelSetting("local", "llama3.1:8b"),
    key: {
      name: "WORLDMON_LLM_LOCAL_KEY",
      about: "The key of your own model server, if it asks for one.",
      schema: z.string().optional(),
      secret: true,
    },
    // The first call loads the model.
    timeoutMs: 120 * SECOND_MS,
    // The first is Ollama's, and the second llama.cpp's.
    lessThinking: () => ({ reasoning_effort: "none", chat_template_kwargs: { enable_thinking: false } }),
  },
  cloud: {
    tier: "cloud",
    url: hostedUrlSetting("cloud", "https://api.groq.com/openai/v1"),
    model: modelSetting("cloud", "openai/gpt-oss-20b"),
    key: credential("GROQ_API_KEY", "Unlocks the cloud language model.", "https://console.groq.com/keys"),
    timeoutMs: HOSTED_TIMEOUT_MS,
    lessThinking: (model) => (model.includes("gpt-oss") ? { reasoning_effort: "low" } : {}),
  },
  premium: {
    tier: "premium",
    url: hostedUrlSetting("premium", "https://openrouter.ai/api/v1"),
    model: modelSetting("premium", "deepseek/deepseek-v4-flash"),
    key: credential("OPENROUTER_API_KEY", "Unlocks the premium language model.", "https://openrouter.ai/keys"),
    timeoutMs: HOSTED_TIMEOUT_MS,
    lessThinking: () => ({ reasoning: { effort: "none" } }),
  },
};

export const dailyTokens: Setting<number> = {
  name: "WORLDMON_LLM_DAILY_TOKENS",
  about: "The most tokens that the cloud and the premium provider may each use in a UTC day, prompts included.",
  schema: z.coerce.number({ error: "must be a whole number" }).int().min(0).default(200_000),
};

export const llm = defineProvider({
  id: "llm",
  name: "Language models: your own, Groq and OpenRouter",
  url: "https://platform.openai.com/docs/api-reference/chat",
  attribution: "Written by a language model",
  licence: "The terms of your own account and of the model that you choose",
  commercialUse: "allowed",
  settings: [...Object.values(SERVERS).flatMap(({ url, model, key }) => [url, model, key]), dailyTokens],
});

export function endpointOf({ tier, url, timeoutMs }: ModelServer, settings: Settings): Endpoint {
  const baseUrl = settings.get(url)?.replace(/\/+$/, "") ?? "";
  return {
    id: tier,
    baseUrl,
    timeoutMs,
    maxBytes: 2 ** 20,
    concurrency: tier === "local" ? 2 : 4,
    maxQueue: 16,
    retry: false,
    privateErrors: true,
    // The sandbox's address names no server, so there is nothing to reach directly.
    direct: tier === "local" && baseUrl !== SANDBOX_LOCAL_URL,
  };
}
