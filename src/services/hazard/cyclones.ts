import type { Cyclone, ListCyclonesRequest } from "../../../gen/worldmon/hazard/v1/cyclones_pb.js";
import { readShapes } from "../../datasets/gdacs-shapes.js";
import { mergeCyclones } from "../../models/cyclones.js";
import { gdacsCyclones } from "../../providers/gdacs/index.js";
import { nhcCyclones } from "../../providers/noaa-nhc/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Page } from "../../request/pages.js";
import { pageSelected } from "./selection.js";

export async function listCyclones(
  request: ListCyclonesRequest,
  context: RequestContext,
): Promise<{ cyclones: Cyclone[]; pagination: Page<Cyclone>["pagination"] }> {
  const [nhc, listed] = await Promise.all([context.read(nhcCyclones, null), context.read(gdacsCyclones, null)]);
  const worldwide = (await readShapes(context, listed.value ?? [])).map(({ record, shapes }) => ({
    ...record,
    ...shapes,
  }));
  const { items, pagination } = await pageSelected(context, request, mergeCyclones(worldwide, nhc.value ?? []));
  // NHC has neither the other basins nor wind areas, so it cannot say alone that no storm is there.
  if (!listed.value && items.length === 0) throw context.toUnavailableError();
  return { cyclones: items, pagination };
}
