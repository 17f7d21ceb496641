import { expect, test } from "vitest";
import { githubNewRepositories } from "../../../src/providers/github/index.js";
import { startApi } from "../../support/api.js";

test.each([
  ["refused", { "x-ratelimit-remaining": "9" }, "Forbidden"],
  ["rate_limited", { "x-ratelimit-remaining": "0" }, "Forbidden"],
  ["rate_limited", { "retry-after": "30" }, "Forbidden"],
  ["rate_limited", {}, "You are over a secondary rate limit"],
])("a 403 is %s with the headers %j and the message %j", async (kind, headers, message) => {
  const { load, upstream } = await startApi();
  upstream.answer("api.github.com", { status: 403, headers, body: JSON.stringify({ message }) });
  await expect(load(githubNewRepositories)).rejects.toMatchObject({ kind });
});
