import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type GeorefViolenceEvent,
  GeorefViolenceEventSchema,
  ArmedConflictEvent_Precision as Precision,
  GeorefViolenceType as Type,
} from "../../../gen/worldmon/conflict/v1/conflict_pb.js";
import { newestFirst, type Position, sortedBy } from "../../base/order.js";
import {
  latitude,
  longitude,
  maybeNumber,
  maybeText,
  type Records,
  readRecords,
  utcTime,
} from "../../feeds/records.js";
import { reportedPoint } from "../../geo/geometry.js";
import { countryOf } from "./countries.js";

const count = maybeNumber.pipe(z.int32().nonnegative());
// Dates come in three formats, all at midnight with no time zone.
const day = z
  .string()
  .transform((text) => text.slice(0, 10))
  .pipe(utcTime as z.ZodType<number, string>);

/** The files and the API use the same names. */
const Row = z.object({
  id: count,
  date_start: day,
  date_end: day,
  latitude,
  longitude,
  where_prec: maybeNumber.catch(undefined),
  country: maybeText,
  country_id: count,
  adm_1: maybeText,
  side_a: maybeText,
  side_b: maybeText,
  best: count,
  low: count,
  high: count,
  type_of_violence: maybeNumber,
  source_original: maybeText,
});

/** The required columns. */
export const COLUMNS: readonly string[] = Object.keys(Row.shape).filter((name) => name !== "where_prec");
// By `where_prec`. 7 is international waters or airspace.
const { LOCALITY, REGION, COUNTRY } = Precision;
const PRECISIONS = [undefined, LOCALITY, LOCALITY, REGION, REGION, REGION, COUNTRY];
const TYPES = [undefined, Type.STATE_BASED, Type.NON_STATE, Type.ONE_SIDED];

export const georefPosition = (event: GeorefViolenceEvent): Position => newestFirst(event.dateEnd, event.id);

export async function readEvents(
  rows: Iterable<unknown> | AsyncIterable<unknown>,
  release: string,
): Promise<Records<GeorefViolenceEvent>> {
  const records = await readRecords(rows, Row, (row) => {
    const location = { latitude: row.latitude, longitude: row.longitude };
    const country = countryOf(row.country_id, row.country, row.adm_1, location);
    return create(GeorefViolenceEventSchema, {
      id: String(row.id),
      dateStart: BigInt(row.date_start),
      dateEnd: BigInt(row.date_end),
      location: reportedPoint(row.latitude, row.longitude),
      precision: PRECISIONS[row.where_prec ?? 0],
      country: country?.alpha2,
      countryName: country?.name,
      sideA: row.side_a,
      sideB: row.side_b,
      deathsBest: row.best,
      deathsLow: row.low,
      deathsHigh: row.high,
      violenceType: TYPES[row.type_of_violence ?? 0],
      sourceOriginal: row.source_original,
      release,
    });
  });
  return { ...records, value: sortedBy(records.value, georefPosition) };
}
