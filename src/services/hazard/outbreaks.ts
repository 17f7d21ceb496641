import type { DiseaseOutbreak, ListDiseaseOutbreaksRequest } from "../../../gen/worldmon/hazard/v1/outbreaks_pb.js";
import { boxOf } from "../../geo/box.js";
import { boxTouchesCountry } from "../../geo/country-box.js";
import { diseaseOutbreaks, outbreakPosition } from "../../providers/who-outbreaks/index.js";
import { inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import { type Page, pageSorted } from "../../request/pages.js";

export async function listDiseaseOutbreaks(
  request: ListDiseaseOutbreaksRequest,
  context: RequestContext,
): Promise<{ outbreaks: DiseaseOutbreak[]; pagination: Page<DiseaseOutbreak>["pagination"] }> {
  const { start } = request;
  const box = boxOf(request);
  const matches = ({ countries, lastReportedAt }: DiseaseOutbreak): boolean =>
    (start === undefined || lastReportedAt >= start) &&
    inCountries(request, countries) &&
    (!box || countries.some((code) => boxTouchesCountry(box, code)));
  const { items, pagination } = pageSorted(
    context,
    await context.need(diseaseOutbreaks, null),
    outbreakPosition,
    matches,
  );
  return { outbreaks: items, pagination };
}
