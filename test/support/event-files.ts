import { compactTime } from "../../src/base/time.js";
import { eventLine, eventZip } from "../../src/providers/gdelt/sample.js";

let nextId = 1000;

/** An invented GDELT row. By default: soldiers fighting in Kharkiv, in the lead of an article of its own. */
export function eventRow(fields = {}) {
  const id = fields.id ?? nextId++;
  const { code = "190", actor = "MILITARY", role = "MIL", tone = -5, fips = "UP", lead = 1, type = 4 } = fields;
  const {
    place = "Kharkiv, Kharkivs'ka Oblast', Ukraine",
    at = [50, 36.25],
    headline = code.startsWith("14") ? "crowds protest at dawn" : "troops clash at dawn",
    url = `https://example.com/${id}/${headline.replaceAll(" ", "-")}`,
  } = fields;
  return (stamp) =>
    eventLine({
      ...{ 0: id, 1: fields.day ?? stamp.slice(0, 8), 6: actor, 7: fields.from, 12: role, 17: fields.against },
      ...{ 25: lead, 26: code, 34: tone, 51: type, 52: place, 53: fips, 56: at[0], 57: at[1], 59: stamp, 60: url },
    });
}

/** Makes these the only event files: rows by the file's time. */
export function publishEvents(upstream, rowsByTime) {
  upstream.answer(".export.CSV.zip", ({ url }) => {
    const found = Object.entries(rowsByTime).find(([time]) => url.href.includes(compactTime(Number(time))));
    if (!found) return { status: 404, body: "" };
    const stamp = compactTime(Number(found[0]));
    return eventZip(
      stamp,
      found[1].map((row) => row(stamp)),
    );
  });
}

/** Makes a recorded file GDELT's newest, and its only one. */
export function publishRecorded(upstream, stamp, reply) {
  upstream.answer(".export.CSV.zip", ({ url }) => (url.href.includes(stamp) ? reply : { status: 404, body: "" }));
  upstream.answer("lastupdate.txt", { body: `1 0 http://data.gdeltproject.org/gdeltv2/${stamp}.export.CSV.zip\n` });
}
