import type {
  ListVulnerabilitiesRequest,
  ListVulnerabilitiesRequestSchema,
  ListVulnerabilitiesResponseSchema,
  Vulnerability,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { derivedFrom } from "../../feeds/derived.js";
import { latestAddedFirst } from "../../models/vulnerabilities.js";
import { cisaKev, exploitedVulnerabilities } from "../../providers/cisa-kev/index.js";
import { epssScores, firstEpss, IDS_PER_CALL } from "../../providers/first-epss/index.js";
import { cveById, exploitedAssessments, nvd } from "../../providers/nvd/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Handler } from "../../request/domain.js";
import { pageOf, pageSorted } from "../../request/pages.js";
import { endOfDay } from "../../request/range.js";
import type { Provider } from "../../upstream/provider.js";

export const vulnerabilityProviders: readonly Provider[] = [cisaKev, nvd, firstEpss];

/** The list is worth having without its scores, so a slow provider of them is not waited for. */
const OPTIONAL = { hasFallback: true };

/** Each CVE's batch for EPSS. Batches are cut from the oldest end, so all filters share them, and a new entry changes one. */
const batchesOf = derivedFrom(([catalog]: readonly [readonly Vulnerability[]]) => {
  const ids = catalog.map(({ id }) => id).reverse();
  const batches = new Map<string, readonly string[]>();
  for (let from = 0; from < ids.length; from += IDS_PER_CALL) {
    const batch = ids.slice(from, from + IDS_PER_CALL);
    for (const id of batch) batches.set(id, batch);
  }
  return batches;
});

function matcherOf({ id, vendor, product, start, end }: ListVulnerabilitiesRequest): (entry: Vulnerability) => boolean {
  const contains = (text: string, part: string): boolean => !part || text.toLowerCase().includes(part.toLowerCase());
  return ({ addedAt = 0n, ...entry }) =>
    (!id || entry.id === id) &&
    contains(entry.vendor, vendor) &&
    contains(entry.product, product) &&
    (start === undefined || endOfDay(addedAt) >= start) &&
    (end === undefined || addedAt <= end);
}

function noteUnscored(context: RequestContext, provider: Provider, score: string, unscored: readonly string[]): void {
  if (unscored.length === 0) return;
  const which = unscored.length > 3 ? `${unscored.length} on this page` : unscored.join(", ");
  context.note(provider, `It has no ${score} score for ${which}`);
}

async function withCvss(context: RequestContext, entries: readonly Vulnerability[]): Promise<Vulnerability[]> {
  const { value } = await context.read(exploitedAssessments, null, OPTIONAL);
  if (!value) context.note(nvd, "CVSS scores are left out");
  else
    noteUnscored(
      context,
      nvd,
      "CVSS",
      entries.flatMap(({ id }) => (value.get(id)?.cvss ? [] : id)),
    );
  return entries.map((entry) => ({ ...entry, ...value?.get(entry.id) }));
}

async function readEpss(
  context: RequestContext,
  ids: readonly string[],
  batches: ReadonlyMap<string, readonly string[]>,
): Promise<Vulnerability["epss"][]> {
  const keys = [...new Set(ids.map((id) => batches.get(id) ?? [id]))];
  const readings = await Promise.all(keys.map((key) => context.read(epssScores, key, OPTIONAL)));
  const scores = ids.map((id) => readings.find(({ value }) => value?.has(id))?.value?.get(id));
  if (readings.some(({ value }) => !value))
    context.note(firstEpss, "EPSS scores that could not be fetched are left out");
  else
    noteUnscored(
      context,
      firstEpss,
      "EPSS",
      ids.filter((_, index) => !scores[index]),
    );
  return scores;
}

/** A CVE outside the catalogue. NVD is its only source, so without NVD there is no answer. */
async function lookUp(context: RequestContext, id: string): Promise<Vulnerability[]> {
  const cve = await context.need(cveById, id);
  if (!cve) {
    context.note(nvd, `It does not know ${id}`);
    return [];
  }
  if (!cve.cvss) noteUnscored(context, nvd, "CVSS", [id]);
  const [epss] = await readEpss(context, [id], new Map());
  return [{ ...cve, epss }];
}

export const listVulnerabilities: Handler<
  typeof ListVulnerabilitiesRequestSchema,
  typeof ListVulnerabilitiesResponseSchema
> = async (request, context) => {
  const { id, vendor, product, start, end } = request;
  const catalog = await context.need(exploitedVulnerabilities, null);
  const batches = batchesOf([catalog]);
  if (id && !batches.has(id)) {
    context.note(cisaKev, `${id} is not in its catalogue`);
    const isFiltered = vendor || product || start !== undefined || end !== undefined;
    const { items, pagination } = pageOf(context, isFiltered ? [] : await lookUp(context, id));
    return { vulnerabilities: items, pagination };
  }

  const { items, pagination } = pageSorted(context, catalog, latestAddedFirst, matcherOf(request));
  if (items.length === 0) return { vulnerabilities: [], pagination };
  const ids = items.map((entry) => entry.id);
  const [entries, scores] = await Promise.all([withCvss(context, items), readEpss(context, ids, batches)]);
  return { vulnerabilities: entries.map((entry, index) => ({ ...entry, epss: scores[index] })), pagination };
};
