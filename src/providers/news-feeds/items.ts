import { z } from "zod";
import { maybeLink, maybeText } from "../../feeds/records.js";
import { Failure } from "../../upstream/failure.js";

/** What is used of an RSS item or an Atom entry. */
export const Item = z.object({
  title: z.string(),
  isHtml: z.boolean(),
  link: maybeLink.pipe(z.string().min(1).max(2048)),
  time: maybeText,
});

export interface Channel {
  language: string | undefined;
  items: Partial<z.input<typeof Item>>[];
}

/** Reads RSS 2.0, RSS 1.0 or Atom. */
export async function parseChannel(text: string): Promise<Channel> {
  if (/^\s*<(?:!doctype )?html/i.test(text)) throw new Failure("unreadable", "answered with a web page, not a feed");
  const { parseFeed } = await import("feedsmith");
  const { format, feed } = parseFeed(text);
  switch (format) {
    case "rss":
      return {
        language: feed.language ?? feed.dc?.languages?.[0],
        items: (feed.items ?? []).map(({ title, link, guid, pubDate, dc }) => ({
          title,
          isHtml: true,
          link: link ?? (guid?.isPermaLink === false ? undefined : guid?.value),
          time: pubDate ?? dc?.dates?.[0],
        })),
      };
    case "rdf":
      return {
        language: feed.dc?.languages?.[0] ?? feed.items?.[0]?.dc?.languages?.[0],
        items: (feed.items ?? []).map(({ title, link, dc }) => ({ title, isHtml: true, link, time: dc?.dates?.[0] })),
      };
    case "atom":
      return {
        language: feed.xml?.lang,
        items: (feed.entries ?? []).map(({ title, links, published, updated }) => ({
          title: title?.value,
          isHtml: title?.type?.endsWith("html") ?? false,
          link: links?.find(({ rel = "alternate" }) => rel === "alternate")?.href,
          time: published ?? updated,
        })),
      };
    default:
      throw new Failure("unreadable", "answered with no RSS or Atom feed");
  }
}

const TRACKING = /^(?:utm_|at_|ns_|wt_)|^(?:maca|traffic_source|xtor|cmp|fbclid|gclid)$/i;

/** The fragment stays, as it tells a live page's items apart, unless it is only tracking. */
export function withoutTracking(link: string): string {
  const url = URL.canParse(link) ? new URL(link) : undefined;
  if (!url) throw new Error("The link is no address");
  for (const name of [...url.searchParams.keys()]) if (TRACKING.test(name)) url.searchParams.delete(name);
  if (/^#(?:\d+$|xtor=|ref=rss)/.test(url.hash)) url.hash = "";
  return url.href;
}
