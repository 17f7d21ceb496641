import { expect, test } from "vitest";
import { Settings } from "../../src/base/settings.js";
import { pageStatus } from "../../src/providers/status-pages/index.js";
import { builtInPages, ownPages } from "../../src/providers/status-pages/pages.js";
import { json } from "../../src/sandbox/sample.js";
import { NOW, sourceOf, startApi } from "../support/api.js";

const LIST = "infrastructure/list-service-statuses";
const page = (id) => builtInPages.find((candidate) => candidate.id === id);
const statuspage = (indicator) => json({ status: { indicator, description: "Words" } });
const statusio = (status_code) => json({ result: { status_overall: { status_code } } });
const slack = (...types) => json({ status: "active", active_incidents: types.map((type) => ({ type, title: type })) });

test("each provider's word has its meaning, and an unknown one has none", async () => {
  const { ok, upstream } = await startApi();
  const cases = [
    ["github", statuspage("minor"), "DEGRADED"],
    ["npm", statuspage("major"), "PARTIAL_OUTAGE"],
    ["jira", statuspage("critical"), "MAJOR_OUTAGE"],
    ["zoom", statuspage("constructor"), undefined],
    ["gitlab", statusio(400), "PARTIAL_OUTAGE"],
    ["docker", statuspage("maintenance"), "MAINTENANCE"],
    ["slack", slack("notice", "outage", "incident"), "MAJOR_OUTAGE"],
    ["aws", json([{ status: "0" }]), "OPERATIONAL"],
    ["gcp", json([{ id: "a", severity: "high", most_recent_update: { status: "AVAILABLE" } }]), "PARTIAL_OUTAGE"],
    ["azure", { body: "<rss><channel><title>Cut short</title>" }, undefined],
  ];
  for (const [id, reply] of cases) upstream.answer(page(id).address, reply);

  const reply = await ok(LIST);

  expect(reply.statuses).toHaveLength(27);
  expect(cases.map(([id]) => reply.statuses.find((service) => service.id === id).status)).toEqual(
    cases.map(([, , status]) => status),
  );
  expect(reply.statuses.at(-1)).toEqual({
    id: "zoom",
    name: "Zoom",
    url: "https://zoom.us",
    checked_at: 0,
    description: expect.stringContaining("unknown status"),
  });
  expect(sourceOf(reply, "status-pages")).toMatchObject({ state: "PARTIAL", note: expect.stringMatching(/azure: /) });
  expect((await ok(LIST, { status: "major_outage" })).statuses.map(({ id }) => id)).toEqual(["jira", "slack"]);
});

test.each(["github", "aws", "gcp", "azure", "slack", "gitlab"])(
  "%s: no wrong reply passes for a status",
  async (id) => {
    const { load, upstream, clock } = await startApi();
    for (const body of [
      "",
      "<html><body>All good</body></html>",
      "{}",
      '[{"unexpected":true}]',
      '{"status":"active","active_incidents":[]}',
    ]) {
      upstream.answer("", { body });
      clock.advance({ hours: 1 });
      await expect(load(pageStatus, page(id)), body).rejects.toMatchObject({ kind: "unreadable" });
    }
  },
);

test("a page that stops answering keeps its last status for half an hour, and says so", async () => {
  const { ok, upstream, clock } = await startApi();
  const github = async () => (await ok(LIST)).statuses.find(({ id }) => id === "github");
  await github();
  upstream.fail("githubstatus");
  clock.advance({ minutes: 10 });
  expect(await github()).toMatchObject({
    status: "OPERATIONAL",
    checked_at: NOW,
    description: expect.stringContaining("500"),
  });
  clock.advance({ minutes: 20 });
  expect(await github()).not.toHaveProperty("status");
});

test("operators add pages, and replace one that has moved", async () => {
  const env = {
    WORLDMON_STATUS_PAGES: "Acme Pay=https://status.acme.example/, GitHub = https://gh.example/api/v2/status.json",
  };
  const { ok, upstream } = await startApi({ env });
  upstream.answer(/\.example\/api\/v2\/status\.json$/, statuspage("critical"));
  expect((await ok(LIST, { status: "MAJOR_OUTAGE" })).statuses).toMatchObject([
    { id: "acme-pay", name: "Acme Pay", url: "https://status.acme.example" },
    { id: "github" },
  ]);
  expect(upstream.requests).toHaveLength(28);
});

test.each([
  "https://a.example",
  "A=a.example",
  "A=ftp://a.example",
  "A=https://u:hush@a.example",
  "A=https://a.example,a=https://b.example",
])("the setting %s is refused", (text) =>
  expect(() => new Settings({ WORLDMON_STATUS_PAGES: text }, false).get(ownPages)).toThrow(
    /^WORLDMON_STATUS_PAGES: (?!.*hush)/,
  ),
);
