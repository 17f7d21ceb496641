import { expect, test } from "vitest";
import { sourceOf, startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "research/list-arxiv-papers";

async function answeredWith(reply, fields = {}) {
  const { call, upstream } = await startApi();
  upstream.answer("arxiv.org", reply);
  return { ...(await call(LIST, fields)), upstream };
}

describeRecordings("arxiv", () => {
  test.each(["query-page1.xml", "query-page2.xml"])("reads every entry of %s", async (file) => {
    const reply = recording("arxiv", file);
    const { body, upstream } = await answeredWith(reply, { query: "testing" });
    const ids = [...reply.text().matchAll(/<id>http:\/\/arxiv.org\/abs\/(.+)v\d+</g)].map(([, id]) => id);
    expect(ids).toHaveLength(10);
    expect(body.papers.map(({ id }) => id).sort()).toEqual(ids.sort());
    expect(body.papers.flatMap(({ authors }) => authors)).toHaveLength(reply.text().split("<author>").length - 1);
    expect(body.pagination.has_more).toBe(true);
    expect(upstream.requests[0].url.href).toBe(
      "https://export.arxiv.org/api/query?search_query=all%3Atesting&sortBy=submittedDate&sortOrder=descending&start=0&max_results=200",
    );
  });

  test("keeps the slash of an old id, and decodes entities", async () => {
    const { body } = await answeredWith(recording("arxiv", "old-style-id.xml"));
    expect(body.papers).toMatchObject([
      {
        id: "astro-ph/0601001",
        updated_at: Date.UTC(2006, 0, 2, 14, 57, 58),
        pdf_url: "https://arxiv.org/pdf/astro-ph/0601001v1",
        categories: ["astro-ph"],
        summary: expect.stringMatching(/^We derive .* Gould & Morgan .* V_max<17\.5/),
      },
    ]);
  });

  test("no match is an empty list", async () => {
    const { body } = await answeredWith(recording("arxiv", "empty.xml"));
    expect([body.papers, sourceOf(body, "arxiv").state]).toEqual([[], "FRESH"]);
  });

  test.each([400, 200])("an error with status %i is not a paper", async (status) => {
    expect((await answeredWith({ ...recording("arxiv", "error-400.xml"), status })).status).toBe(503);
  });
});
