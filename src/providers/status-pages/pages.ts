import { z } from "zod";
import { quoted } from "../../base/errors.js";
import { sortedBy } from "../../base/order.js";
import { listSchema, type Setting, type Settings } from "../../base/settings.js";

export type Format = "statuspage" | "aws" | "gcp" | "rss" | "slack" | "statusio";

export interface StatusPage {
  id: string;
  name: string;
  homepage: string;
  format: Format;
  /** What is fetched. */
  address: string;
}

const STATUSPAGE_PATH = "/api/v2/status.json";

type Row = readonly [id: string, name: string, homepage: string, address: string, format?: Format];

const ROWS: readonly Row[] = [
  ["anthropic", "Anthropic", "www.anthropic.com", "status.claude.com"],
  ["aws", "AWS", "aws.amazon.com", "health.aws.amazon.com/public/currentevents", "aws"],
  ["azure", "Azure", "azure.microsoft.com", "azure.status.microsoft/en-us/status/feed/", "rss"],
  ["bitbucket", "Bitbucket", "bitbucket.org", "bitbucket.status.atlassian.com"],
  ["circleci", "CircleCI", "circleci.com", "status.circleci.com"],
  ["cloudflare", "Cloudflare", "www.cloudflare.com", "www.cloudflarestatus.com"],
  ["confluence", "Confluence", "www.atlassian.com/software/confluence", "confluence.status.atlassian.com"],
  ["datadog", "Datadog", "www.datadoghq.com", "status.datadoghq.com"],
  ["digitalocean", "DigitalOcean", "www.digitalocean.com", "status.digitalocean.com"],
  ["discord", "Discord", "discord.com", "discordstatus.com"],
  ["docker", "Docker Hub", "hub.docker.com", "www.dockerstatus.com"],
  ["flyio", "Fly.io", "fly.io", "status.flyio.net"],
  ["gcp", "Google Cloud", "cloud.google.com", "status.cloud.google.com/incidents.json", "gcp"],
  ["github", "GitHub", "github.com", "www.githubstatus.com"],
  ["gitlab", "GitLab", "gitlab.com", "status-api.hostedstatus.com/1.0/status/5b36dc6502d06804c08349f7", "statusio"],
  ["jira", "Jira", "www.atlassian.com/software/jira", "jira-software.status.atlassian.com"],
  ["linear", "Linear", "linear.app", "linearstatus.com"],
  ["netlify", "Netlify", "www.netlify.com", "www.netlifystatus.com"],
  ["npm", "npm", "www.npmjs.com", "status.npmjs.org"],
  ["openai", "OpenAI", "openai.com", "status.openai.com"],
  ["render", "Render", "render.com", "status.render.com"],
  ["sentry", "Sentry", "sentry.io", "status.sentry.io"],
  ["slack", "Slack", "slack.com", "slack-status.com/api/v2.0.0/current", "slack"],
  ["supabase", "Supabase", "supabase.com", "status.supabase.com"],
  ["twilio", "Twilio", "www.twilio.com", "status.twilio.com"],
  ["vercel", "Vercel", "vercel.com", "www.vercel-status.com"],
  ["zoom", "Zoom", "zoom.us", "www.zoomstatus.com"],
];

export const builtInPages: readonly StatusPage[] = ROWS.map(([id, name, homepage, address, format]) => ({
  id,
  name,
  homepage: `https://${homepage}`,
  format: format ?? "statuspage",
  address: `https://${address}${format ? "" : STATUSPAGE_PATH}`,
}));

const MAX_OWN_PAGES = 100;

function ownPage(entry: string): StatusPage | undefined {
  const cut = entry.indexOf("=");
  const [name, address] = [entry.slice(0, cut).trim(), entry.slice(cut + 1).trim()];
  const url = cut > 0 && URL.canParse(address) ? new URL(address) : undefined;
  const id = name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
  // The address is shown to callers, so it must hold no secret.
  if (!id || !url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) return undefined;
  const homepage = url.origin + url.pathname.replace(STATUSPAGE_PATH, "").replace(/\/$/, "");
  return { id, name, homepage, format: "statuspage", address: homepage + STATUSPAGE_PATH };
}

export const ownPages: Setting<StatusPage[]> = {
  name: "WORLDMON_STATUS_PAGES",
  about:
    "More Statuspage sites to check, as comma-separated NAME=ADDRESS. One with a built-in service's id replaces it.",
  schema: listSchema
    .pipe(z.array(z.string()).max(MAX_OWN_PAGES, `takes at most ${MAX_OWN_PAGES} pages`))
    .transform((entries, context) => {
      const pages = new Map<string, StatusPage>();
      for (const [index, entry] of entries.entries()) {
        const page = ownPage(entry);
        if (!page)
          context.addIssue(
            `entry ${index + 1} must be like Acme=https://status.acme.example, with no password or query`,
          );
        else if (pages.has(page.id)) context.addIssue(`${quoted(page.name)} is named twice`);
        else pages.set(page.id, page);
      }
      return [...pages.values()];
    }),
};

/** By id. The operator's page overrides a built-in one with the same id. */
export function allPages(settings: Settings): StatusPage[] {
  return sortedBy([...settings.get(ownPages), ...builtInPages], ({ id }) => [id, ""]);
}
