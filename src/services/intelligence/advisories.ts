import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  ListTravelAdvisoriesRequest,
  ListTravelAdvisoriesResponseSchema,
  TravelAdvisory,
} from "../../../gen/worldmon/intelligence/v1/advisories_pb.js";
import { advisoryPosition, isWarning, readAdvisories, travelAdvisories } from "../../datasets/travel-advisories.js";
import type { RequestContext } from "../../request/context.js";
import { pageSorted } from "../../request/pages.js";

export async function listTravelAdvisories(
  { country, issuer, warningsOnly }: ListTravelAdvisoriesRequest,
  context: RequestContext,
): Promise<MessageInitShape<typeof ListTravelAdvisoriesResponseSchema>> {
  const advisories = await readAdvisories(context, issuer);
  if (!advisories) throw context.toUnavailableError();
  const isOnCountry = ({ countries }: TravelAdvisory): boolean => !country || countries.includes(country);
  if (!advisories.some(isOnCountry))
    context.note(travelAdvisories, `No advisory on ${country} was found, which does not mean that it is safe`);
  const { items, pagination } = pageSorted(
    context,
    advisories,
    advisoryPosition,
    (advisory) => isOnCountry(advisory) && (!warningsOnly || isWarning(advisory)),
  );
  return { advisories: items, pagination };
}
