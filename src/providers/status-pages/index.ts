import { create } from "@bufbuild/protobuf";
import { type ServiceStatus, ServiceStatusSchema } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { MINUTE_MS, SECOND_MS } from "../../base/time.js";
import { defineFeed } from "../../feeds/feed.js";
import { defineProvider } from "../../upstream/provider.js";
import type { ProviderModule } from "../module.js";
import { READERS } from "./formats.js";
import { builtInPages, ownPages, type StatusPage } from "./pages.js";

export const statusPages = defineProvider({
  id: "status-pages",
  name: "Service status pages",
  url: "https://www.atlassian.com/software/statuspage",
  attribution: "Each service's own status page",
  licence: "Published for polling; no terms are stated",
  commercialUse: "allowed",
  settings: [ownPages],
});

export const pageStatus = defineFeed<StatusPage, ServiceStatus>({
  id: "status-pages/status",
  provider: statusPages,
  freshForMs: () => 3 * MINUTE_MS,
  // A status page often fails with its service, so an old "operational" is soon worse than no status.
  keepForMs: 30 * MINUTE_MS,
  label: ({ id }) => id,
  plausible: { read: [1, 1] },
  probe: () => builtInPages.find(({ id }) => id === "github") as StatusPage,
  load: ({ id, name, homepage, format, address }, io) =>
    io.fetch({ endpoint: { id, baseUrl: address, timeoutMs: 8 * SECOND_MS, maxBytes: 8 * 2 ** 20 } }, async (reply) => {
      const verdict = await READERS[format](reply);
      const measured = { checkedAt: BigInt(io.nowMs), latencyMs: Math.round(reply.latencyMs) };
      return { value: create(ServiceStatusSchema, { id, name, url: homepage, ...verdict, ...measured }), read: 1 };
    }),
});

export default {
  provider: statusPages,
  feeds: [pageStatus],
  sample: () => import("./sample.js"),
} satisfies ProviderModule;
