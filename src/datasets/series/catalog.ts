// What each series is called, and where its points come from.
import { Event_Kind, Event_KindSchema } from "../../../gen/worldmon/events/v1/event_pb.js";
import { type ApiError, invalid, quoted } from "../../base/errors.js";
import { lazy } from "../../base/lazy.js";
import { nearest } from "../../base/nearest.js";
import { countryByCode } from "../../reference/countries.js";
import type { SeriesName, Subject } from "./subject.js";
import { cableSeries, cablesSubject, subjectsWithSeries } from "./subjects.js";

export interface RecordedSeries extends SeriesName {
  readonly subject: Subject;
}

/** Counted from the events when it is asked for. */
export interface CountSeries extends SeriesName {
  readonly kind: Event_Kind;
  readonly country?: string;
}

export type Series = RecordedSeries | CountSeries;

export function countSeries(kind: Event_Kind): CountSeries {
  const word = (Event_Kind[kind] as string).toLowerCase();
  return { id: `events/${word}`, name: `New events: ${word.replaceAll("_", " ")}`, unit: "events", kind };
}

const seriesByLowerCaseId = lazy(() => {
  const all: Series[] = [
    ...subjectsWithSeries.flatMap((subject) => subject.series?.().map((name) => ({ ...name, subject })) ?? []),
    ...Event_KindSchema.values.filter(({ number }) => number !== 0).map(({ number }) => countSeries(number)),
  ];
  return new Map(all.map((series) => [series.id.toLowerCase(), series]));
});

/** Takes an id in any case, and a country by any of its ISO codes. Any id of the form `cable/x` is taken. */
export function seriesById(text: string): Series | undefined {
  const id = text.toLowerCase();
  const known = seriesByLowerCaseId();
  const [family, second = "", ...rest] = id.split("/");
  if (family === "cable" && second && rest.length === 0) return { ...cableSeries(id), subject: cablesSubject };
  if (family === "risk") return known.get([family, countryByCode(second)?.alpha2, ...rest].join("/").toLowerCase());
  if (family !== "events" || rest.length !== 1) return known.get(id);
  const [world, country] = [known.get(`${family}/${second}`), countryByCode(rest[0] as string)];
  if (!world || !country) return undefined;
  return {
    ...world,
    id: `${world.id}/${country.alpha2}`,
    name: `${world.name}, ${country.name}`,
    country: country.alpha2,
  };
}

/** Like `seriesById`, with a 400 for an unknown id. */
export function needSeries(text: string): Series {
  const series = seriesById(text);
  if (series) return series;
  const known = seriesByLowerCaseId();
  throw unknownSeries(text, known.get(nearest(text.toLowerCase(), [...known.keys()]) ?? "")?.id);
}

export function unknownSeries(text: string, nearestId: string | undefined, why = ""): ApiError {
  const hint = nearestId ? ` The nearest is ${nearestId}.` : "";
  return invalid(`There is no series ${quoted(text)}${why}.${hint} history/list-series lists them.`);
}
