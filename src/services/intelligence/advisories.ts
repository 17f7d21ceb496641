import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  ListTravelAdvisoriesRequest,
  ListTravelAdvisoriesResponseSchema,
  TravelAdvisory,
} from "../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import { advisoryPosition, isWarning, readAdvisories, travelAdvisories } from "../../datasets/travel-advisories.js";
import { countriesOf, inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { pageSorted } from "../../request/pages.js";

export async function listTravelAdvisories(
  { issuer, warningsOnly, ...where }: ListTravelAdvisoriesRequest,
  context: RequestContext,
): Promise<MessageInitShape<typeof ListTravelAdvisoriesResponseSchema>> {
  const advisories = await readAdvisories(context, issuer);
  if (!advisories) throw context.toUnavailableError();
  const isOnCountry = ({ countries }: TravelAdvisory): boolean => inCountries(where, countries);
  const missing = countriesOf(where).filter((code) => !advisories.some(({ countries }) => countries.includes(code)));
  if (missing.length > 0)
    context.note(
      travelAdvisories,
      `No advisory on ${missing.join(", ")} was found, which does not mean that it is safe`,
    );
  const { items, pagination } = pageSorted(
    context,
    advisories,
    advisoryPosition,
    (advisory) => isOnCountry(advisory) && (!warningsOnly || isWarning(advisory)),
  );
  return { advisories: items, pagination };
}
