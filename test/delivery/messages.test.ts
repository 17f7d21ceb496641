import { expect, test } from "vitest";
import { Alert_Type as Type } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import {
  Event_Confidence as Confidence,
  Event_Kind as Kind,
  Event_Severity as Severity,
  Event_TimePrecision as TimePrecision,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { messageFor } from "../../src/delivery/message.js";
import { slackBody } from "../../src/delivery/slack.js";
import { HOUR, NOW } from "../support/api.js";
import { startMailServer, startReceiver } from "../support/receivers.js";
import { alertOf, startOutbox } from "./outbox.js";

const messageOf = (...alerts) => messageFor({ alerts }, { providerNames: { usgs: "USGS" }, publicUrl: undefined });
const textsOf = ({ blocks }, type) => blocks.filter(({ text }) => text.type === type).map(({ text }) => text.text);
const gap = { kind: Kind.INTERNET_OUTAGE, startedAt: BigInt(NOW - HOUR) };
const sites = [
  { name: "Port", distanceKm: 0 },
  { name: "Depot", distanceKm: 1234.5, isNew: true },
];

test("a mail server receives what, how bad, how far, when, the source and the links", async () => {
  const server = await startMailServer();
  const { enqueue, send } = await startOutbox(
    { mail: { type: "email", address: "ops@example.org" } },
    { env: { ...server.env, WORLDMON_PUBLIC_URL: "https://example.net/monitor/" } },
  );
  const delivery = await enqueue("mail");
  await send();

  const { id, state } = await delivery();
  expect(state).toBe("DELIVERED");
  expect(server.mails).toMatchObject([{ from: "alerts@example.org", to: ["ops@example.org"] }]);
  expect(server.mails[0].headers).toMatchObject({
    subject: "Severe earthquake 42 km from Hsinchu: M 6.4, near Hualien",
    "message-id": `<${id}@example.org>`,
  });
  expect(server.mails[0].text.trim().split("\n")).toEqual([
    "Watchlist: Plants",
    "What: M 6.4, near Hualien",
    "Severity: severe",
    "Where: 42 km from Hsinchu",
    "When: 2026-10-14 11:20 UTC",
    "Source: USGS earthquake catalogue",
    "",
    "Source's page: https://example.com/q1",
    "Event: https://example.net/monitor/api/events/v1/get-event?id=usgs-q1",
  ]);
});

test("text stays text in a mail's headers and body", async () => {
  const server = await startMailServer();
  const { enqueue, send } = await startOutbox({ mail: { type: "email", address: "ops@example.org" } }, server);
  const title = "Près\r\nBcc: b@example.com\r\n.\r\n<b>x</b>\u2028\u202eSeverity: none";
  await enqueue("mail", alertOf({ event: { title, url: "javascript:alert(1)" } }));
  await send();

  const [{ to, headers, text }] = server.mails;
  const plain = "Près Bcc: b@example.com . <b>x</b> Severity: none";
  expect(to).toEqual(["ops@example.org"]);
  expect(headers.bcc).toBeUndefined();
  expect(headers.subject).toBe(`Severe earthquake 42 km from Hsinchu: ${plain}`);
  expect(headers["content-type"]).toMatch(/^text\/plain/);
  expect(text).toContain(`\nWhat: ${plain}\n`);
  expect(text).not.toContain("javascript");
});

test("a subject that looks like an encoded word is not decoded into other text", async () => {
  const server = await startMailServer();
  const { enqueue, send } = await startOutbox({ mail: { type: "email", address: "ops@example.org" } }, server);
  await enqueue("mail", alertOf({ event: { title: "=?UTF-8?Q?All_clear?=" } }));
  await send();
  expect(server.mails[0].headers.subject).toContain("All_clear");
});

test("in Slack, nobody's text can mention anyone or make a link", async () => {
  const receiver = await startReceiver();
  const { enqueue, send } = await startOutbox({ chat: { type: "slack", address: receiver.url } });
  const text = "<!channel> <@U1> @here #general <https://a.example|go> www.b.example &lt;";
  const url = "https://example.com/q?a=1&b=|x><!here>";
  await enqueue("chat", alertOf({ event: { title: text, url }, watchlistName: text, sites: [{ name: text }] }));
  await send();

  const [{ json }] = receiver.requests;
  const shown = [json.text, ...textsOf(json, "plain_text")].join("\n");
  expect(shown).not.toMatch(/[<>]|[@#]\w|:\/\/|\w\.example/);
  expect(shown.replaceAll("\u200b", "")).toContain(
    "What: &lt;!channel&gt; &lt;@U1&gt; @here #general &lt;https://a.example|go&gt; www.b.example &amp;lt;",
  );
  expect(textsOf(json, "mrkdwn")).toEqual(["<https://example.com/q?a=1&amp;b=%7Cx%3E%3C!here%3E|Source's page>"]);
});

test.each([
  [
    { type: Type.EVENT_ESCALATED, title: "More severe: M 6.4, near Hualien" },
    "More severe: Severe earthquake 42 km from Hsinchu",
    "Severity: severe",
  ],
  [
    { type: Type.EVENT_RETRACTED, title: "Retracted as a duplicate of q2: M 6.4, near Hualien" },
    "Retracted as a duplicate of q2: Severe earthquake",
    "This report is withdrawn.",
  ],
  [
    { type: Type.EVENT_SPREAD, sites },
    "1,235 km from Depot (2 sites in all)",
    "Where: 1,235 km from Depot (newly reached)",
  ],
  [{ sites }, "earthquake at Port (2 sites in all)", "Where: 1,235 km from Depot"],
  [{ sites: Array(25).fill({ name: "A", distanceKm: 0.2 }) }, "under 1 km from A", "Further sites: 5"],
  [{ sites: [], event: { severity: undefined } }, "Earthquake: M 6.4", "Severity: unknown"],
  [{ event: { timePrecision: TimePrecision.DAY } }, "Severe", "When: 2026-10-14"],
  [{ event: { timePrecision: TimePrecision.REPORTED } }, "Severe", "When: first reported 2026-10-14 11:20 UTC"],
  [{ event: { confidence: Confidence.MEDIUM } }, "Severe", "Source: USGS, with medium confidence"],
  [{ sample: true }, "[Sample] Severe", "This is a sample from a Worldmon sandbox. Its data is invented."],
  [{ event: null, type: Type.TEST, title: "A test" }, "A test", "This channel works. Nothing has happened."],
  [
    { event: null, title: "Risk", crossing: { condition: { series: "risk/SD", above: 0 }, value: 62 } },
    "Risk",
    "Value: 62, which is above 0",
  ],
  [
    { event: null, type: Type.COVERAGE_LOST, title: "Lost", gap },
    "Lost",
    "Internet outage events have not been recorded since 2026-10-14 11:20 UTC.",
  ],
  [
    { event: null, type: Type.COVERAGE_RESTORED, title: "Back", gap: { ...gap, endedAt: BigInt(NOW) } },
    "Back",
    "Some from 2026-10-14 11:20 UTC to 2026-10-14 12:20 UTC may have been missed.",
  ],
])("message %# says what happened", (fields, subject, line) => {
  const message = messageOf(alertOf(fields));
  expect(message.subject).toContain(subject);
  expect(message.lines).toContain(line);
});

test("a digest has every alert, the worst first, and Slack counts those that it has no room for", () => {
  const minor = Array.from({ length: 199 }, () => alertOf({ event: { severity: Severity.MINOR } }));
  const message = messageOf(...minor, alertOf());

  expect(message.subject).toMatch(/^200 alerts\. Severe earthquake/);
  expect(message.lines).toHaveLength(201);
  expect(message.lines[1]).toBe(
    "1. Severe earthquake 42 km from Hsinchu: M 6.4, near Hualien (2026-10-14 11:20 UTC, USGS)",
  );
  expect(message.links.at(-1)).toEqual({ label: "Source 200", url: "https://example.com/q1" });
  const texts = textsOf(JSON.parse(slackBody(message)), "plain_text");
  expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(3000);
  expect(texts.join("\n").match(/^\d+\. /gm).length + Number.parseInt(texts.at(-1), 10)).toBe(200);
});
