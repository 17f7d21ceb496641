import type { Message } from "./message.js";

/** Slack's limit for one section. */
const MAX_SECTION_LENGTH = 3000;
const MAX_SECTIONS = 4;
const ZERO_WIDTH_SPACE = "\u200b";

/** An incoming webhook's body. Only the links are markup: all other text is in blocks that Slack does not parse. */
export function slackBody({ subject, lines, links }: Message): string {
  const anchors = links.map(({ label, url }) => `<${escaped(url.replaceAll("|", "%7C"))}|${label}>`);
  const [markup] = packed(anchors, "  ");
  const sections = packed(lines.map(inert), "\n");
  const leftOut = sections.slice(MAX_SECTIONS).flatMap((text) => text.split("\n")).length;
  return JSON.stringify({
    // For notifications.
    text: inert(subject),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      ...[
        inert(subject),
        ...sections.slice(0, MAX_SECTIONS),
        ...(leftOut > 0 ? [`${leftOut} more lines do not fit here. alerts/list-alerts has every alert.`] : []),
      ].map((text) => ({
        type: "section",
        text: { type: "plain_text", text, emoji: false },
      })),
      ...(markup ? [{ type: "section", text: { type: "mrkdwn", text: markup, verbatim: true } }] : []),
    ],
  });
}

/** Joins the items into as few sections as hold them. */
function packed(items: readonly string[], separator: string): string[] {
  const texts: string[] = [];
  for (const item of items) {
    const joined = texts.length > 0 && texts.at(-1) + separator + item;
    if (joined && joined.length <= MAX_SECTION_LENGTH) texts[texts.length - 1] = joined;
    else texts.push(item);
  }
  return texts;
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Also breaks up what a client would turn into a mention or a link by itself: @here, #general, a URL, a host name. */
function inert(text: string): string {
  return escaped(text.replace(/[@#](?=\S)|:(?=\/\/)|(?<=\S)\.(?=\p{L}{2})/gu, `$&${ZERO_WIDTH_SPACE}`));
}
