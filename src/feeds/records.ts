import { z } from "zod";
import { parseNumber } from "../base/numbers.js";
import { Slice } from "../base/slices.js";
import { parseUtc } from "../base/time.js";
import { Failure } from "../upstream/failure.js";

export interface Records<Item> {
  value: Item[];
  read: number;
  dropped: number;
}

/**
 * Maps rows one by one. A row that fails the schema, or makes `map` throw, is dropped and counted; one for which `map`
 * returns undefined is filtered out. A TypeError or ReferenceError is a bug in the adapter, and fails the whole load.
 */
export async function readRecords<Row, Item>(
  rows: Iterable<unknown> | AsyncIterable<unknown>,
  schema: z.ZodType<Row>,
  map: (row: Row) => Item | undefined,
): Promise<Records<Item>> {
  const records: Records<Item> = { value: [], read: 0, dropped: 0 };
  const slice = new Slice();
  for await (const row of rows) {
    try {
      const record = map(schema.parse(row));
      if (record !== undefined) records.value.push(record);
      records.read++;
    } catch (error) {
      if (error instanceof TypeError || error instanceof ReferenceError)
        throw new Failure("unreadable", `could not be read because of a bug in Worldmon (${error.message})`);
      records.dropped++;
    }
    if (slice.spent()) await slice.next();
  }
  return records;
}

/** The latest of the records' times, for `dataAtMs`. */
export function newest<Item>(
  records: Iterable<Item>,
  timeOf: (record: Item) => number | bigint | undefined,
): number | undefined {
  let latest: number | undefined;
  for (const record of records) {
    const time = timeOf(record);
    if (time !== undefined && (latest === undefined || time > latest)) latest = Number(time);
  }
  return latest;
}

/** An ISO 8601 date or time, UTC unless it says otherwise, as epoch milliseconds. */
export const utcTime: z.ZodType<number> = z.string().transform(parseUtc).pipe(z.number());

/** A number or its text. Null, an empty cell and other text are undefined, never 0. */
export const maybeNumber: z.ZodType<number | undefined> = z
  .union([z.number(), z.string().transform(parseNumber)])
  .nullish()
  .transform((value) => value ?? undefined);

/** Text that may be absent or null, which give "". */
export const maybeText: z.ZodType<string> = z
  .string()
  .nullish()
  .transform((text) => text?.trim() ?? "");

/** A link that is safe to follow: anything but http and https gives "". */
export const maybeLink: z.ZodType<string> = maybeText.transform((text) => (/^https?:\/\//i.test(text) ? text : ""));

export const latitude: z.ZodType<number> = maybeNumber.pipe(z.number().min(-90).max(90));
export const longitude: z.ZodType<number> = maybeNumber.pipe(z.number().min(-180).max(180));
