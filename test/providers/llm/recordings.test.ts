import { expect, test } from "vitest";
import { everyCredential, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

async function summarise(provider, file) {
  const { ok, upstream, logs } = await startApi({ env: everyCredential });
  upstream.answer("", recording("llm", file));
  const reply = await ok("news/summarize-article", { provider, headlines: ["Port closed"] });
  const [{ url, headers, body }] = upstream.requests;
  return { reply, logs, sent: { url: url.href, headers, body: JSON.parse(body) } };
}

describeRecordings("llm", () => {
  test.each([
    ["local", "ollama-json-schema.json", '{ "city": "Paris", "country": "France" }', "qwen3:0.6b", 15],
    ["local", "llamacpp-ok.json", "Cześć!", "Qwen3.5-4B-Q5_K_S.gguf", 5],
    ["cloud", "groq-json-mode.json", '{"city":"Mexico City","country":"Mexico"}', "openai/gpt-oss-120b", 87],
    ["premium", "openrouter-ok.json", "ok", "anthropic/claude-4.5-sonnet-20250929", 4],
  ])("%s reads %s", async (provider, file, summary, model, tokens) => {
    expect((await summarise(provider, file)).reply).toMatchObject({ summary, model, tokens, fallback: false });
  });

  test("thinking inside the content is not served", async () => {
    const { content } = recording("llm", "groq-think-tags.json").json().choices[0].message;
    const { reply } = await summarise("cloud", "groq-think-tags.json");
    expect(reply.summary).toBe(content.split("</think>")[1].trim());
  });

  test.each([
    ["local", "llamacpp-empty-length.json", "unreadable", "cut off"],
    ["cloud", "groq-404-model.json", "refused", "WORLDMON_LLM_CLOUD_MODEL"],
    ["cloud", "groq-429.json", "rate_limited", "429"],
    ["premium", "openrouter-429.json", "rate_limited", "429"],
    ["premium", "openrouter-200-error.json", "unreachable", "error with status 200"],
  ])("%s falls back on %s, and does not name the account", async (provider, file, error_type, cause) => {
    const { reply, logs } = await summarise(provider, file);
    expect(reply).toMatchObject({ summary: "", fallback: true, error_type, error: expect.stringContaining(cause) });
    expect(JSON.stringify(reply) + logs.join("")).not.toContain("_REMOVED");
  });

  test.each([
    ["cloud", "https://api.groq.com/openai/v1", "groq", { model: "openai/gpt-oss-20b", reasoning_effort: "low" }],
    [
      "premium",
      "https://openrouter.ai/api/v1",
      "openrouter",
      { model: "deepseek/deepseek-v4-flash", reasoning: { effort: "none" } },
    ],
  ])("%s is asked as its documentation says", async (provider, base, keyName, fields) => {
    const { sent } = await summarise(provider, "openrouter-ok.json");
    expect(sent.url).toBe(`${base}/chat/completions`);
    expect(sent.headers).toMatchObject({
      authorization: `Bearer sandbox-${keyName}_api_key`,
      "content-type": "application/json",
    });
    expect(sent.body).toEqual({
      ...fields,
      messages: expect.any(Array),
      temperature: 0.3,
      max_tokens: 1200,
      stream: false,
    });
  });
});
