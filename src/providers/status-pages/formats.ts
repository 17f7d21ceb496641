import { z } from "zod";
import { ServiceStatus_Status as Status } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { quoted } from "../../base/errors.js";
import { maybeTitle } from "../../feeds/markup.js";
import { maybeText } from "../../feeds/records.js";
import { parseXml } from "../../feeds/xml.js";
import { Failure } from "../../upstream/failure.js";
import type { ReadReply } from "../../upstream/request.js";
import type { Format } from "./pages.js";

export interface PageStatus {
  status: Status;
  description: string;
}

const MAX_DESCRIPTION_LENGTH = 500;
const { OPERATIONAL, DEGRADED, PARTIAL_OUTAGE, MAJOR_OUTAGE, MAINTENANCE } = Status;

/** An unrecognised status word gives an unknown status. */
function statusOf(word: string | number, meanings: Record<string, Status>): Status {
  if (!Object.hasOwn(meanings, word))
    throw new Failure("unreadable", `gave an unknown status, ${quoted(String(word))}`);
  return meanings[word] as Status;
}

function worstOf(incidents: readonly PageStatus[]): PageStatus {
  const open = incidents.filter(({ status }) => status !== OPERATIONAL);
  const status = [MAJOR_OUTAGE, PARTIAL_OUTAGE, DEGRADED].find((grade) =>
    open.some((incident) => incident.status === grade),
  );
  const description = open.map((incident) => incident.description).join("; ");
  return status
    ? { status, description: description.slice(0, MAX_DESCRIPTION_LENGTH) }
    : { status: OPERATIONAL, description: "No open incident" };
}

// These schemas are strict about each incident, as the one that cannot be read might be the outage.
const Statuspage = z.object({ status: z.object({ indicator: z.string(), description: maybeText }) });
const StatusIo = z.object({
  result: z.object({ status_overall: z.object({ status: maybeText, status_code: z.int() }) }),
});
const Aws = z.array(
  z.object({
    status: z.union([z.string(), z.int()]),
    service_name: maybeText,
    region_name: maybeText,
    summary: maybeText,
  }),
);
const Gcp = z.array(z.object({ id: z.string(), end: maybeText, severity: maybeText, external_desc: maybeText }));
const Slack = z.object({
  status: z.string(),
  active_incidents: z.array(z.object({ type: z.string(), title: maybeTitle })),
});
const Rss = z.object({
  rss: z.object({ channel: z.object({ item: z.array(z.object({ title: maybeTitle })).default([]) }) }),
});

export const READERS: Record<Format, ReadReply<PageStatus>> = {
  async statuspage(reply) {
    const { indicator, description } = (await reply.json(Statuspage)).status;
    // Statuspage's own text for `major` is "Partial System Outage".
    const meanings = {
      none: OPERATIONAL,
      minor: DEGRADED,
      major: PARTIAL_OUTAGE,
      critical: MAJOR_OUTAGE,
      maintenance: MAINTENANCE,
    };
    return { status: statusOf(indicator, meanings), description };
  },

  async statusio(reply) {
    const { status, status_code } = (await reply.json(StatusIo)).result.status_overall;
    const meanings = {
      100: OPERATIONAL,
      200: MAINTENANCE,
      300: DEGRADED,
      400: PARTIAL_OUTAGE,
      500: MAJOR_OUTAGE,
      600: DEGRADED,
    };
    return { status: statusOf(status_code, meanings), description: status };
  },

  // Its events are regional and can stay open for months, so none is a major outage.
  aws: async (reply) =>
    worstOf(
      (await reply.json(Aws)).map((event) => ({
        status: statusOf(event.status, { 0: OPERATIONAL, 1: DEGRADED, 2: DEGRADED, 3: PARTIAL_OUTAGE }),
        description: `${event.service_name}${event.region_name && ` (${event.region_name})`}: ${event.summary}`,
      })),
    ),

  gcp: async (reply) =>
    worstOf(
      (await reply.json(Gcp))
        .filter(({ end }) => !end)
        .map((incident) => ({
          status: statusOf(incident.severity, { low: DEGRADED, medium: DEGRADED, high: PARTIAL_OUTAGE }),
          description: incident.external_desc,
        })),
    ),

  async slack(reply) {
    const { status, active_incidents } = await reply.json(Slack);
    if (active_incidents.length === 0) statusOf(status, { ok: OPERATIONAL });
    const meanings = { notice: OPERATIONAL, incident: DEGRADED, outage: MAJOR_OUTAGE };
    return worstOf(
      active_incidents.map(({ type, title }) => ({ status: statusOf(type, meanings), description: title })),
    );
  },

  async rss(reply) {
    // An empty feed means no incidents, so a truncated document or an HTML page must be rejected.
    const { rss } = Rss.parse(await parseXml(await reply.text(), ["item"]));
    return worstOf(rss.channel.item.map(({ title }) => ({ status: DEGRADED, description: title })));
  },
};
