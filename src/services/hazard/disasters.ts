import {
  type Disaster,
  type ListDisastersRequest,
  Disaster_Type as Type,
} from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { readShapes } from "../../datasets/gdacs-shapes.js";
import type { DisasterType } from "../../models/disasters.js";
import { gdacs, gdacsDisasters } from "../../providers/gdacs/index.js";
import { eonetDisasters, nasaEonet } from "../../providers/nasa-eonet/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Page } from "../../request/pages.js";
import { pageSelected } from "./selection.js";

export async function listDisasters(
  request: ListDisastersRequest,
  context: RequestContext,
): Promise<{ disasters: Disaster[]; pagination: Page<Disaster>["pagination"] }> {
  const types: DisasterType[] = request.type ? [request.type] : [Type.FLOOD, Type.VOLCANO, Type.DROUGHT];
  const { items, pagination } = await context.firstOf([
    {
      provider: gdacs,
      async answer(attempt) {
        const listed = (await attempt.needSome(gdacsDisasters, types)).flatMap((list) => list ?? []);
        // Read outside the attempt: a missing shape is no reason to prefer EONET's much shorter list.
        const events = await readShapes(context, listed);
        const disasters = events.map(({ record, shapes }) => ({ ...record, geometry: shapes?.geometry ?? "" }));
        return pageSelected(attempt, request, disasters);
      },
    },
    {
      provider: nasaEonet,
      async answer(attempt) {
        const disasters = await attempt.need(eonetDisasters, null);
        return pageSelected(
          attempt,
          request,
          disasters.filter(({ type }) => !request.type || type === request.type),
        );
      },
    },
  ]);
  return { disasters: items, pagination };
}
