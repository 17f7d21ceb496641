// A watchlist's sites, from a file and to one.

import {
  type ExportSitesRequest,
  type ImportSitesRequest,
  ImportSitesRequestSchema,
} from "../../../gen/worldmon/alerts/v1/site_file_pb.js";
import type { Site } from "../../../gen/worldmon/alerts/v1/watchlist_pb.js";
import { invalid } from "../../base/errors.js";
import type { RequestContext } from "../../request/context.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import type { AlertWriter, StoredWatchlist } from "../../store/alerts.js";
import { MAX_SITES, refuseOverLimits, tooManySites } from "./limits.js";
import { type ReadSites, readSites } from "./site-file/read.js";
import { writeCsv, writeGeoJson } from "./site-file/write.js";
import { checkSites, siteKey } from "./sites.js";
import { emptyWatchlist, getWatchlist, needVersion, replyWith, saveEdit } from "./watchlists.js";
import { writeOnce } from "./write-once.js";

export async function importSites(deps: Deps, request: ImportSitesRequest, context: RequestContext) {
  const { watchlistId: id, name, append, dryRun } = request;
  if (!id && (append || request.version)) throw invalid("append and version need a watchlist_id.");
  if (!id && !name) throw invalid("Give a name for a new watchlist, or the watchlist_id of one that you have.");
  const file = await readSites(request);
  refuseProblems(file);
  const before = id ? await getWatchlist(context, id) : undefined;
  const { after, ...counts } = merged(before?.sites ?? [], file.sites, append);
  if (after.length > MAX_SITES) throw invalid(tooManySites);
  const sites = await checkSites(after);

  // The new sites and the counts build on the version that was read, so no other will do.
  const target = async (writer: AlertWriter): Promise<StoredWatchlist> => {
    if (!before) return emptyWatchlist(writer, context);
    await needVersion(writer, context, { id, version: request.version });
    return needVersion(writer, context, before);
  };
  if (dryRun) {
    await needHistory(deps.store).alerts.write(async (writer) => {
      const stored = await target(writer);
      const next = { ...stored, watchlist: { ...stored.watchlist, siteCount: after.length }, vertices: sites.vertices };
      refuseOverLimits(await writer.watchlistsOf(stored.owner), next);
    });
    return { ...counts, warnings: file.warnings };
  }
  const done = await writeOnce(context, ImportSitesRequestSchema, request, async (writer) => ({
    saved: await saveEdit(deps, writer, await target(writer), { fields: name ? { name } : {}, sites }),
    counts,
  }));
  const { watchlist, warnings } = await replyWith(deps, context, done.saved);
  return { watchlist, ...done.counts, warnings: [...file.warnings, ...warnings] };
}

export async function exportSites({ watchlistId, fileFormat }: ExportSitesRequest, context: RequestContext) {
  const { sites, version } = await getWatchlist(context, watchlistId);
  return { text: fileFormat === "geojson" ? writeGeoJson(sites) : writeCsv(sites), version };
}

function refuseProblems({ problems, truncated }: ReadSites): void {
  if (problems.length === 0) return;
  const lines = problems.map(({ message }) => message);
  throw invalid(["Nothing was imported.", ...lines, ...(truncated ? ["The rest was not read."] : [])].join("\n"));
}

function merged(before: readonly Site[], given: Site[], append: boolean) {
  const keys = before.map(siteKey);
  const [had, wanted] = [new Set(keys), new Set(given.map(siteKey))];
  const added = given.filter((site) => !had.has(siteKey(site)));
  const after = append ? [...before, ...added] : given;
  const removed = append ? 0 : keys.filter((key) => !wanted.has(key)).length;
  return { after, added: added.length, removed, unchanged: after.length - added.length };
}
