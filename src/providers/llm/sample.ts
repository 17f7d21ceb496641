import { classifyByKeywords } from "../../models/classification/keywords.js";
import { json, type Sample } from "../../sandbox/sample.js";

/** A prompt as the model gets it. */
interface ReceivedPrompt {
  instructions: string;
  data: Record<string, unknown>;
  wantsJson: boolean;
}

const headlinesOf = ({ data }: ReceivedPrompt): string[] => (data.headlines ?? []) as string[];

/** One writer for each kind of prompt; the first to return text is used. Each labels its text as a sample. */
const WRITERS: readonly ((prompt: ReceivedPrompt) => string | undefined)[] = [
  (prompt) =>
    prompt.instructions.startsWith("Translate each of the headlines")
      ? headlinesOf(prompt)
          .map((headline) => `[Sample, left untranslated: ${prompt.data.target_language}] ${headline}`)
          .join("\n")
      : undefined,
  (prompt) => {
    const [, task, readers, language] =
      /^\w+ the headlines (in [^.,:]+).*? follow (.+?)\. Write in (.+?)\. /.exec(prompt.instructions) ?? [];
    if (!task) return undefined;
    const background = prompt.data.geo_context ? ` Background: ${prompt.data.geo_context}` : "";
    return `Sample text. A model would cover this ${task}, in ${language}, for readers of ${readers}: ${headlinesOf(prompt).join("; ")}.${background}`;
  },
  ({ data }) => {
    if (typeof data.event_description !== "string") return undefined;
    const result = classifyByKeywords(data.event_description, String(data.context ?? ""));
    return JSON.stringify({ ...result, reasoning: `Sample answer. ${result.reasoning}` });
  },
  ({ data }) => {
    if (!Array.isArray(data.facts)) return undefined;
    const facts = (data.facts as { number: number; text: string }[]).map(({ number, text }) => `- ${text} [${number}]`);
    return `Sample text. A model would write a brief on ${data.country} from these facts:\n\n${facts.join("\n")}`;
  },
];

function write(prompt: ReceivedPrompt): string {
  for (const writer of WRITERS) {
    const content = writer(prompt);
    if (content !== undefined) return content;
  }
  return prompt.wantsJson
    ? JSON.stringify({ sample: prompt.data })
    : `Sample text about ${JSON.stringify(prompt.data)}`;
}

const MODEL_BY_HOST: Readonly<Record<string, string>> = {
  "local-model.invalid": "sample-local",
  "api.groq.com": "sample-cloud",
  "openrouter.ai": "sample-premium",
};

const tokensIn = (text: string): number => Math.ceil(text.length / 4);

export const sample: Sample = {
  hosts: Object.keys(MODEL_BY_HOST),
  answer({ url, body, nowMs }) {
    if (!url.pathname.endsWith("/v1/chat/completions")) return undefined;
    const { messages, response_format } = JSON.parse(body) as {
      messages: [{ content: string }, { content: string }];
      response_format?: object;
    };
    const [{ content: instructions }, { content: document }] = messages;
    const content = write({ instructions, data: JSON.parse(document), wantsJson: response_format !== undefined });
    const [prompt_tokens, completion_tokens] = [tokensIn(instructions + document), tokensIn(content)];
    return json({
      id: "chatcmpl-sample",
      object: "chat.completion",
      created: Math.floor(nowMs / 1000),
      model: MODEL_BY_HOST[url.host],
      choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }],
      usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
    });
  },
};
