import { create } from "@bufbuild/protobuf";
import {
  type HumanitarianCountrySummary,
  HumanitarianCountrySummarySchema,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { DAY_MS, isoDate } from "../../base/time.js";
import {
  hapiCountry,
  hapiFile,
  hdxHapi,
  type MonthsByCountry,
  type MonthTotals,
} from "../../providers/hdx-hapi/index.js";
import { type Country, countryByCode } from "../../reference/countries.js";
import type { Attempt, Reading, RequestContext } from "../../request/context.js";

/** A month, and two of the provider's weekly updates. */
const COUNTED_AFTER_MS = 45 * DAY_MS;

function summaryOf(
  country: Country,
  months: readonly MonthTotals[],
  fetchedAtMs: number,
): HumanitarianCountrySummary | undefined {
  const [latest] = months;
  if (!latest) return undefined;
  const complete = months.find(({ startMs }) => startMs < latest.startMs || fetchedAtMs - startMs >= COUNTED_AFTER_MS);
  const { startMs, political_violence: violence, civilian_targeting: targeting, demonstration } = complete ?? latest;
  return create(HumanitarianCountrySummarySchema, {
    countryCode: country.alpha2,
    countryName: country.name,
    conflictEventsTotal: violence.events + targeting.events + demonstration.events,
    conflictPoliticalViolenceEvents: violence.events + targeting.events,
    conflictFatalities: violence.fatalities + targeting.fatalities,
    conflictDemonstrations: demonstration.events,
    referencePeriod: isoDate(startMs),
    updatedAt: BigInt(fetchedAtMs),
    politicalViolenceEvents: violence.events,
    politicalViolenceFatalities: violence.fatalities,
    civilianTargetingEvents: targeting.events,
    civilianTargetingFatalities: targeting.fatalities,
    periodComplete: complete !== undefined,
  });
}

export async function humanitarianSummary(
  alpha2: string,
  context: RequestContext,
): Promise<HumanitarianCountrySummary | undefined> {
  const country = countryByCode(alpha2) as Country;
  const from = (
    read: (attempt: RequestContext) => Promise<Reading<MonthsByCountry>>,
  ): Attempt<HumanitarianCountrySummary | undefined> => ({
    provider: hdxHapi,
    async answer(attempt) {
      const { value, fetchedAtMs } = await read(attempt);
      if (!value || fetchedAtMs === undefined) throw attempt.toUnavailableError();
      return summaryOf(country, value.get(alpha2) ?? [], fetchedAtMs);
    },
  });
  const api = from((attempt) => attempt.read(hapiCountry, country.alpha3));
  const file = from((attempt) => attempt.read(hapiFile, null));
  // Kosovo is in the file, but not in the API.
  const summary = await context.firstOf(alpha2 === "XK" ? [file] : [api, file]);
  const overlap =
    "Its categories overlap: civilian targeting is part of political violence, so their sums count it twice";
  context.note(hdxHapi, summary ? overlap : `It has no figures for ${country.name}`);
  return summary;
}
