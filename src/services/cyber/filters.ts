import {
  type CyberThreat,
  type ListCyberThreatsRequest,
  CyberThreat_LocationPrecision as Precision,
} from "../../../gen/worldmon/cyber/v1/cyber_pb.js";
import { DAY_MS } from "../../base/time.js";
import { boxOf } from "../../geo/box.js";
import { inBoxOrCountry } from "../../geo/country-box.js";
import { countriesOf, inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { endOfDay, overlaps } from "../../request/range.js";
import type { Provider } from "../../upstream/provider.js";

/** Filters by range, country and box. Each provider's note counts the threats left out for having no time or no place. */
export function filterByRangeAndBox(
  threats: readonly CyberThreat[],
  request: ListCyberThreatsRequest,
  context: RequestContext,
  providers: readonly Provider[],
): readonly CyberThreat[] {
  const { start, end } = request;
  const box = boxOf(request);
  // Returning the same array lets paging reuse its index.
  const isAnyCountry = countriesOf(request).length === 0;
  if (!box && isAnyCountry && start === undefined && end === undefined) return threats;
  const noteLeftOut = (lost: readonly CyberThreat[], why: string): void => {
    for (const provider of providers) {
      const count = lost.filter((threat) => threat.providers[0] === provider.id).length;
      if (count > 0) context.note(provider, `Left out, ${why}: ${count}`);
    }
  };

  const range = { startMs: Number(start ?? -Infinity), endMs: Number(end ?? Infinity) };
  const includesUndated = overlaps(range, context.nowMs - DAY_MS, context.nowMs);
  const inTime = threats.filter(({ firstSeenAt, lastSeenAt, dateOnly }) =>
    lastSeenAt === undefined
      ? includesUndated
      : overlaps(range, firstSeenAt ?? lastSeenAt, dateOnly ? endOfDay(lastSeenAt) : lastSeenAt),
  );
  if (!includesUndated) {
    const undated = threats.filter(({ lastSeenAt }) => lastSeenAt === undefined);
    noteLeftOut(undated, "as they have no time and the range misses the last 24 hours");
  }
  const withoutCountry = isAnyCountry ? [] : inTime.filter(({ country }) => !country);
  noteLeftOut(withoutCountry, "as their country is not known");
  const inCountry = inTime.filter(({ country }) => inCountries(request, country));
  if (!box) return inCountry;
  const unplaced = inCountry.filter(({ location }) => !location);
  noteLeftOut(unplaced, "as they have no place to test against the box");
  return inCountry.filter(({ location, locationPrecision, country }) =>
    inBoxOrCountry(box, location, locationPrecision === Precision.COUNTRY ? country : undefined),
  );
}
