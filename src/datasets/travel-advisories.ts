import type { TravelAdvisory } from "../../gen/worldmon/intelligence/v1/advisories_pb.js";
import { type Position, sortedBy } from "../base/order.js";
import { derivedFrom } from "../feeds/derived.js";
import { travelAdvisories } from "../providers/travel-advisories/provider.js";
import { advisoriesIn, ukAdvisories } from "../providers/travel-advisories/uk.js";
import { usAdvisories } from "../providers/travel-advisories/us.js";
import type { RequestContext } from "../request/context.js";

export { travelAdvisories };

export const ISSUER_NAMES: Readonly<Record<string, string>> = { US: "US Department of State", GB: "UK FCDO" };

export const advisoryPosition = ({ countries, id }: TravelAdvisory): Position => [countries[0] ?? "", id];

/** False for US level 1, and for UK advice with no alert status. */
export function isWarning({ level = 0, alertStatuses }: TravelAdvisory): boolean {
  return level > 1 || alertStatuses.length > 0;
}

const inOrder = derivedFrom(
  ([us = [], uk]: readonly [TravelAdvisory[] | undefined, Parameters<typeof advisoriesIn>[0] | undefined]) =>
    sortedBy([...us, ...(uk ? advisoriesIn(uk) : [])], advisoryPosition),
);

/**
 * The standing advisories of one issuer, or by default of both, in the order of `advisoryPosition`. Undefined when no
 * issuer can be read. The context's sources name one that failed.
 */
export async function readAdvisories(
  context: RequestContext,
  issuer = "",
): Promise<readonly TravelAdvisory[] | undefined> {
  const [us, uk] = await Promise.all([
    issuer === "GB" ? undefined : context.read(usAdvisories, null),
    issuer === "US" ? undefined : context.read(ukAdvisories, null),
  ]);
  return us?.value || uk?.value ? inOrder([us?.value, uk?.value]) : undefined;
}
