import { expect, test } from "vitest";
import { json } from "../../../src/sandbox/sample.js";
import { startApi } from "../../support/api.js";
import { describeRecordings, recording } from "../../support/recordings.js";

const LIST = "research/list-hackernews-items";

describeRecordings("hacker-news", () => {
  test("keeps the list's order", async () => {
    const ids = recording("hacker-news", "topstories.json");
    const { walk, upstream } = await startApi();
    upstream.answer("https://hacker-news.firebaseio.com/v0/topstories.json", ids);
    expect((await walk(LIST, { page_size: 4 }, "items")).map(({ id }) => id)).toEqual(ids.json());
  });

  test("reads a story and a text post", async () => {
    const { ok, upstream } = await startApi();
    upstream.answer("topstories", json([8863, 121003]));
    upstream.answer("firebaseio.com/v0/item/8863.json", recording("hacker-news", "item-story.json"));
    upstream.answer("firebaseio.com/v0/item/121003.json", recording("hacker-news", "item-ask.json"));
    expect((await ok(LIST)).items).toMatchObject([
      { score: 111, comment_count: 71, submitted_at: 1175714200000, url: expect.stringContaining("screencast.html") },
      {
        url: "",
        text: expect.stringMatching(/^or HN: the Next Iteration\s+I get/),
        discussion_url: "https://news.ycombinator.com/item?id=121003",
      },
    ]);
  });
});
