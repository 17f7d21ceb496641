import { type DescField, type DescMessage, getOption } from "@bufbuild/protobuf";
import { is_geometry } from "../../../gen/worldmon/core/v1/options_pb.js";
import type { Fields } from "../fields.js";
import { nameOf } from "./columns.js";
import { valueAt } from "./lists.js";

/** Where a kind of record says where it is. */
export interface Place {
  /** The column of its GeoJSON text, if it can have a shape. */
  readonly shapeColumn: string | undefined;
  readonly pointColumns: readonly string[];
  /** GeoJSON text: its shape, or else its point. Undefined when it has neither. */
  geometry(record: Fields): string | undefined;
}

/** Undefined for records that have no place. One that wraps a record with a shape has that record's place. */
export function placeOf(record: DescMessage): Place | undefined {
  const wrapped = record.fields.find(
    (field) => field.fieldKind === "message" && pointIn(field.message) && shapeIn(field.message),
  );
  const above = wrapped && !pointIn(record) && !shapeIn(record) ? [wrapped] : [];
  const holder = above[0]?.message ?? record;
  const [point, shape] = [pointIn(holder), shapeIn(holder)].map((path) => path && [...above, ...path]);
  // A watched site may instead be a circle, a box or a name, which null would misreport as nowhere.
  if (!point && (!shape || holder.field.radiusKm)) return undefined;
  return {
    shapeColumn: shape && nameOf(shape),
    pointColumns: point ? ["latitude", "longitude"].map((name) => nameOf([...point, { name }])) : [],
    geometry(fields) {
      const text = shape && (valueAt(fields, shape) as string | undefined);
      if (text) return text;
      const { latitude, longitude } = ((point && valueAt(fields, point)) ?? {}) as Fields;
      if (!Number.isFinite(latitude) || !Number.isFinite(longitude)) return undefined;
      return `{"type":"Point","coordinates":[${longitude},${latitude}]}`;
    },
  };
}

/** The path to the message that holds the latitude and longitude. */
function pointIn(message: DescMessage): DescField[] | undefined {
  const isPoint = ({ field }: DescMessage): boolean => Boolean(field.latitude && field.longitude);
  if (isPoint(message)) return [];
  const { location } = message.field;
  return location?.fieldKind === "message" && isPoint(location.message) ? [location] : undefined;
}

function shapeIn(message: DescMessage): DescField[] | undefined {
  const field = message.fields.find((each) => getOption(each, is_geometry));
  return field && [field];
}
