import type { Cyclone, ListCyclonesRequest } from "../../../gen/worldmon/hazard/v1/cyclones_pb.js";
import type { Disaster, ListDisastersRequest } from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { type Position, sortedBy } from "../../base/order.js";
import { areaOf } from "../../datasets/area.js";
import { boxOf, inBox } from "../../geo/box.js";
import { inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { type Page, pageSorted } from "../../request/pages.js";

const byId = ({ id }: { id: string }): Position => [0, id];

/** A page of the disasters or cyclones that a request selects. */
export async function pageSelected<Item extends Disaster | Cyclone>(
  context: RequestContext,
  request: ListDisastersRequest | ListCyclonesRequest,
  records: readonly Item[],
): Promise<Page<Item>> {
  const { activeOnly } = request;
  const [box, area] = [boxOf(request), await areaOf(request)];
  return pageSorted(context, sortedBy(records, byId), byId, ({ countries, endedAt, location, geometry }) => {
    if ((activeOnly && endedAt) || !inCountries(request, countries)) return false;
    return inBox(box, location) || area?.distanceKm({ countries, geometry, nationwide: false }) !== undefined;
  });
}
