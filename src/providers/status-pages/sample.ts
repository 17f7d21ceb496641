import { isoSecond } from "../../base/time.js";
import { json, type Sample, type SampleReply, text } from "../../sandbox/sample.js";
import { builtInPages, type Format } from "./pages.js";

const INCIDENTS: Record<string, { indicator: string; description: string }> = {
  circleci: { indicator: "major", description: "Sample outage (invented)" },
  twilio: { indicator: "minor", description: "Sample degradation (invented)" },
  zoom: { indicator: "maintenance", description: "Sample maintenance (invented)" },
};

const REPLIES: Record<Format, (id: string, nowMs: number) => SampleReply> = {
  statuspage: (id) => json({ status: INCIDENTS[id] ?? { indicator: "none", description: "All Systems Operational" } }),
  statusio: () => json({ result: { status_overall: { status: "Operational", status_code: 100 } } }),
  aws() {
    const event = {
      status: "1",
      service_name: "Sample service",
      region_name: "Sample region",
      summary: "Invented latency",
    };
    const body = Buffer.from(`\uFEFF${JSON.stringify([event])}`, "utf16le").swap16();
    return { headers: { "content-type": "application/json;charset=utf-16" }, body };
  },
  gcp: (_, nowMs) =>
    json([{ id: "sample", end: isoSecond(nowMs), severity: "medium", external_desc: "An invented incident" }]),
  rss: () => text('<?xml version="1.0"?><rss version="2.0"><channel><title>Status</title></channel></rss>', "text/xml"),
  slack: () => json({ status: "ok", active_incidents: [] }),
};

export const sample: Sample = {
  hosts: builtInPages.map(({ address }) => new URL(address).host),
  answer({ url, nowMs }) {
    const page = builtInPages.find(({ address }) => address === url.href);
    return page && REPLIES[page.format](page.id, nowMs);
  },
};
