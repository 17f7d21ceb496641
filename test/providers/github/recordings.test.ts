import { expect, test } from "vitest";
import { NOW, sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "research/list-trending-repos";

describeRecordings("github", () => {
  test("gives the published values of the language asked for, and asks with the token", async () => {
    const reply = recording("github", "search-repositories.json");
    const { walk, upstream } = await startApi({ env: { GITHUB_TOKEN: "secret-token" } });
    upstream.answer("api.github.com", reply);

    const repos = await walk(LIST, { language: "Python", page_size: 5 }, "repos");

    expect(repos).toMatchObject(
      reply
        .json()
        .items.filter(({ language }) => language === "Python")
        .sort((a, b) => b.stargazers_count - a.stargazers_count)
        .map((item) => ({
          full_name: item.full_name,
          stars: item.stargazers_count,
          forks: item.forks_count,
          url: item.html_url,
          created_at: Date.parse(item.created_at),
        })),
    );
    const [{ url, headers }, ...others] = upstream.requests;
    expect(others).toEqual([]);
    expect(url.origin + url.pathname).toBe("https://api.github.com/search/repositories");
    expect(Object.fromEntries(url.searchParams)).toEqual({
      q: 'created:>2026-10-07T12:20:00Z is:public language:"python"',
      ...{ sort: "stars", order: "desc", per_page: "100" },
    });
    expect(headers).toMatchObject({ accept: "application/vnd.github+json", authorization: "Bearer secret-token" });
  });

  test("a language with nothing new is an empty list", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("api.github.com", recording("github", "search-empty.json"));
    const reply = await ok(LIST, { language: "cobol" });
    expect([reply.repos, sourceOf(reply, "github").state]).toEqual([[], "FRESH"]);
  });

  test("a 403 is a wait until the limit resets, and its text is not passed on", async () => {
    const reply = recording("github", "error-403-rate-limit.json");
    const { call, upstream } = await startApi();
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(NOW / 1000 + 45) };
    upstream.answer("api.github.com", { ...reply, headers });
    const refused = await call(LIST);
    await call(LIST, { period: "daily" });
    expect([refused.status, refused.headers.get("retry-after"), upstream.requests.length]).toEqual([503, "45", 1]);
    expect(refused.body.message).not.toContain(reply.json().message);
  });
});
