import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { earthquakes } from "../../src/ingest/kinds/earthquakes.js";
import { eventAt, startEvents } from "../support/events.js";

test("recorded events are exported while no provider answers, but an empty file is refused", async () => {
  const { record, url, upstream } = await startEvents({ kinds: [earthquakes] });
  upstream.failAllWith(500);
  const download = () => fetch(`${url}/api/events/v1/list-events?_format=csv`);
  expect((await download()).status).toBe(503);

  await record(eventAt("a"), eventAt("b"));
  const rows = parse(await (await download()).text(), { bom: true, columns: true });
  expect(rows.map(({ id }) => id)).toEqual(["a", "b"]);
});
