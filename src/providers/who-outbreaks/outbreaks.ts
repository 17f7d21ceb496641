// WHO publishes each update as a new report, with nothing that ties it to the last.
import { create } from "@bufbuild/protobuf";
import {
  type DiseaseOutbreak,
  DiseaseOutbreakSchema,
  type OutbreakReport,
} from "../../../gen/worldmon/hazard/v1/outbreaks_pb.js";
import { DAY_MS } from "../../base/time.js";
import { representativePoint } from "../../geo/borders.js";
import { nameKey } from "../../reference/country-names.js";
import { type Subject, subjectOf } from "./title.js";

/** After so long without a report, an outbreak is no longer followed, and the next report starts another. */
export const LAPSES_AFTER_MS = 90 * DAY_MS;

function isAbout(outbreak: DiseaseOutbreak, { disease, place, countries }: Subject): boolean {
  if (nameKey(outbreak.disease) !== nameKey(disease)) return false;
  return nameKey(outbreak.place) === nameKey(place) || countries.some((code) => outbreak.countries.includes(code));
}

/** An outbreak keeps the id that it had in `previous`, also once its first report has left WHO's latest. */
export function outbreaksOf(
  reports: readonly OutbreakReport[],
  previous: readonly DiseaseOutbreak[],
): DiseaseOutbreak[] {
  const knownByReport = new Map(previous.flatMap((known) => known.reports.map(({ id }) => [id, known])));
  const byId = new Map<string, DiseaseOutbreak>();
  for (const report of reports.toSorted((a, b) => Number(a.publishedAt - b.publishedAt))) {
    const { title, url, publishedAt } = report;
    const subject = subjectOf(title);
    const known = knownByReport.get(report.id);
    const continues = (outbreak: DiseaseOutbreak): boolean =>
      publishedAt - outbreak.lastReportedAt < LAPSES_AFTER_MS && isAbout(outbreak, subject);
    const id = (known ?? [...byId.values()].findLast(continues))?.id ?? `who-outbreaks-${report.id}`;
    const before = byId.get(id);
    const countries = [...new Set([...(before?.countries ?? []), ...subject.countries])];
    const outbreak = create(DiseaseOutbreakSchema, {
      ...subject,
      id,
      title,
      url,
      countries,
      location: countries[0] ? representativePoint(countries[0]) : undefined,
      firstReportedAt: (before ?? known)?.firstReportedAt ?? publishedAt,
      lastReportedAt: publishedAt,
      reports: [report, ...(before?.reports ?? [])],
    });
    byId.set(id, outbreak);
  }
  return [...byId.values()];
}
