import type {
  NewsDocument,
  SearchNewsDocumentsRequest,
} from "../../../gen/worldmon/intelligence/v1/intelligence_pb.js";
import { invalid, quoted } from "../../base/errors.js";
import { DAY_MS, parseCompactTime } from "../../base/time.js";
import { gdelt } from "../../providers/gdelt/provider.js";
import { gdeltSearch, MAX_DOCUMENTS } from "../../providers/gdelt/search.js";
import { countriesOf, inCountries } from "../../reference/country-filter.js";
import { fipsCodesOf } from "../../reference/fips-codes.js";
import type { RequestContext } from "../../request/context.js";

const RELIABLE_MS = 90 * DAY_MS;

function timeOf(field: string, text: string): number | undefined {
  const ms = parseCompactTime(text);
  if (text && !(ms !== undefined && ms > 0))
    throw invalid(`${field} must be a time after 1970 as YYYYMMDDHHMMSS, not ${quoted(text)}.`);
  return ms;
}

function publishedIn(countries: readonly string[]): string {
  const terms = countries.toSorted().flatMap((country) => {
    const codes = fipsCodesOf(country);
    if (codes.length === 0) throw invalid(`country ${country} has no code of its own in GDELT.`);
    return codes.map((fips) => `sourcecountry:${fips}`);
  });
  return terms.length > 1 ? `(${terms.join(" OR ")})` : terms.join();
}

export async function searchNews(
  request: SearchNewsDocumentsRequest,
  context: RequestContext,
): Promise<{ documents: NewsDocument[]; totalResults: number; truncated: boolean }> {
  const { maxRecords } = request;
  const startMs = timeOf("start_date", request.startDate);
  const endMs = timeOf("end_date", request.endDate);
  if (startMs !== undefined && endMs !== undefined && startMs > endMs)
    throw invalid("start_date must not be after end_date.");
  const query = `${request.query.replace(/\s+/g, " ")} ${publishedIn(countriesOf(request))}`.trim();
  // Every end in the future is the same search.
  const found = await context.need(gdeltSearch, {
    query,
    startMs,
    endMs: endMs !== undefined && endMs < context.nowMs ? endMs : undefined,
  });
  if (found.length >= MAX_DOCUMENTS)
    context.note(gdelt, `It gives only the newest ${MAX_DOCUMENTS} matches; set end_date for earlier ones`);
  if ((startMs ?? endMs ?? context.nowMs) < context.nowMs - RELIABLE_MS)
    context.note(gdelt, "Only the last three months are searched reliably");
  // A stray quote or bracket in the query can swallow the filter that follows it.
  const documents = found.filter(({ sourcecountry }) => !sourcecountry || inCountries(request, sourcecountry));
  const truncated = documents.length > maxRecords || found.length >= MAX_DOCUMENTS;
  return { documents: documents.slice(0, maxRecords), totalResults: documents.length, truncated };
}
