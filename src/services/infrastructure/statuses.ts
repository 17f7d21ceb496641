import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ServiceStatusSchema } from "../../../gen/worldmon/infrastructure/v1/infrastructure_pb.js";
import { pageStatus } from "../../providers/status-pages/index.js";
import type { StatusPage } from "../../providers/status-pages/pages.js";
import type { RequestContext } from "../../request/context.js";

/** One record for each page, in their order. It is a 503 when no page can be read. */
export async function readStatuses(
  pages: readonly StatusPage[],
  context: RequestContext,
): Promise<MessageInitShape<typeof ServiceStatusSchema>[]> {
  const readings = await Promise.all(pages.map(async (page) => ({ page, ...(await context.read(pageStatus, page)) })));
  if (readings.every(({ value }) => !value)) throw context.toUnavailableError();
  return readings.map(({ page: { id, name, homepage }, value, failure }) => {
    if (!value)
      return { id, name, url: homepage, description: `Its status page could not be read: ${failure?.message}.` };
    if (!failure || failure.kind === "warming_up") return value;
    return { ...value, description: `${value.description} (as last read; a later check failed: ${failure.message})` };
  });
}
