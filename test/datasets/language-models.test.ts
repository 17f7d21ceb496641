import { expect, test } from "vitest";
import { z } from "zod";
import { Models } from "../../src/datasets/language-models.js";
import { RequestContext } from "../../src/request/context.js";
import { everyCredential, HOUR, startApi } from "../support/api.js";
import { completion } from "../support/completions.js";

const prompt = { instructions: "Answer in JSON with the key level.", data: {}, cacheForMs: HOUR, maxTokens: 1000 };
const Level = z.object({ level: z.enum(["low", "high"]) });

async function start(env = everyCredential) {
  const { app, upstream, clock } = await startApi({ env });
  async function ask() {
    const call = new RequestContext({ ...app, nowMs: clock.now() }, Number.POSITIVE_INFINITY);
    const answer = await new Models(app).firstJson(call, prompt, Level);
    return { answer, note: call.sourceReport.sources(false)[0].note };
  }
  return { ask, upstream };
}

test("the chain passes over a failure and an invalid answer, and says so", async () => {
  const { ask, upstream } = await start();
  upstream.fail("local-model", 503);
  upstream.answer("groq", completion('{"level":"scary"}'));
  upstream.answer("openrouter", completion('Here:\n```json\n{"level":"high"}\n```'));

  expect(await ask()).toMatchObject({
    answer: { value: { level: "high" }, tier: "premium", cached: false },
    note: "Passed over local: answered 503. Passed over cloud: the model's answer was not in the form asked for.",
  });
  expect(JSON.parse(upstream.requests[0].body).response_format).toEqual({ type: "json_object" });
  expect((await ask()).answer).toMatchObject({ tier: "premium", cached: true });
  expect(upstream.requests).toHaveLength(3);
});

test("an invalid answer is not cached", async () => {
  const { ask, upstream } = await start({ GROQ_API_KEY: "k3y" });
  upstream.answer("", completion("high, I think"));
  expect((await ask()).answer).toBeUndefined();
  upstream.answer("", completion('{"level":"low"}'));
  expect((await ask()).answer).toMatchObject({ value: { level: "low" }, cached: false });
});

test("with no model there is no answer, and the note names each setting", async () => {
  expect(await (await start({})).ask()).toEqual({
    answer: undefined,
    note: "local: needs WORLDMON_LLM_LOCAL_URL. cloud: needs GROQ_API_KEY. premium: needs OPENROUTER_API_KEY.",
  });
});
