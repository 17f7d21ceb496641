import { strToU8, zipSync } from "fflate";
import { compactTime, floorTo, MINUTE_MS, parseCompactTime } from "../../base/time.js";
import { near, QUIET, TROUBLED } from "../../sandbox/hotspots.js";
import { noise, pick, type Sample, type SampleReply, text } from "../../sandbox/sample.js";
import { searchSample } from "./search-sample.js";

const FILE_MS = 15 * MINUTE_MS;
const ROWS = 16;

type Story = [code: string, actor: string, role: string, tone: number, headline: string];

const VIOLENCE: Story[] = [
  ["190", "MILITARY", "MIL", -6, "troops clash"],
  ["193", "REBEL", "REB", -7, "rebels attack a post"],
  ["195", "AIR FORCE", "MIL", -8, "air strike hits a depot"],
  ["183", "MILITANT", "UAF", -9, "militants bomb a convoy"],
  ["181", "GANG", "CRM", -5, "man robbed"],
];
const OTHER: Story[] = [
  ["141", "PROTESTER", "OPP", -3, "hundreds protest"],
  ["057", "GOVERNMENT", "GOV", 3, "peace accord signed"],
  ["073", "CHARITY", "NGO", 4, "aid arrives"],
  ["061", "COMPANY", "BUS", 5, "firm opens an office"],
  ["0871", "GOVERNMENT", "GOV", 2.5, "truce holds"],
  ["141", "CANDIDATE", "OPP", -1, "candidate holds a rally"],
  ...Array.from({ length: 14 }, (): Story => ["040", "MINISTER", "GOV", 0, "minister holds talks"]),
];

/** A line of an event file, from its cells by column. */
export function eventLine(cells: Readonly<Record<number, string | number>>): string {
  return Object.assign(new Array(61).fill(""), cells).join("\t");
}

export function eventZip(stamp: string, lines: readonly string[], level: 0 | 1 = 1): SampleReply {
  const member = { [`${stamp}.export.CSV`]: strToU8(`${lines.join("\n")}\n`) };
  // A fixed time, so that the same file always has the same bytes.
  return {
    headers: { "content-type": "application/zip" },
    body: zipSync(member, { level, mem: 2, mtime: Date.UTC(2020, 5) }),
  };
}

function lineOf(id: number, stamp: string): string {
  const isTroubled = id % 2 === 0;
  const place = pick(isTroubled ? TROUBLED : QUIET, "place", id);
  const violentShare = isTroubled ? 0.12 + 0.2 * noise(place.country) : 0.01;
  const [code, actor, role, tone, headline] = pick(noise("kind", id) < violentShare ? VIOLENCE : OTHER, "story", id);
  const { latitude, longitude } = near(place, id);
  return eventLine({
    0: id,
    1: stamp.slice(0, 8),
    6: actor,
    12: role,
    25: 1,
    26: code,
    27: code.slice(0, 3),
    28: code.slice(0, 2),
    34: tone,
    51: 4,
    52: `${place.town}, ${place.province}, ${place.country}`,
    53: place.fips,
    56: latitude,
    57: longitude,
    59: stamp,
    60: `https://example.com/sample-news/${id}/${`sample ${headline} in ${place.town}`.toLowerCase().replaceAll(" ", "-")}`,
  });
}

const filesSample: Sample = {
  hosts: ["data.gdeltproject.org"],
  answer({ url, nowMs }) {
    if (url.pathname.endsWith("/lastupdate.txt")) {
      const base = `http://data.gdeltproject.org/gdeltv2/${compactTime(floorTo(nowMs, FILE_MS))}`;
      return text(
        ["export.CSV", "mentions.CSV", "gkg.csv"]
          .map((kind) => `1000 ${"0".repeat(32)} ${base}.${kind}.zip\n`)
          .join(""),
      );
    }
    const stamp = /(\d{14})\.export\.CSV\.zip$/.exec(url.pathname)?.[1] ?? "";
    const stampMs = parseCompactTime(stamp);
    if (stampMs === undefined || stampMs > nowMs || stampMs % FILE_MS !== 0) return undefined;
    const lines = Array.from({ length: ROWS }, (_, row) => lineOf((stampMs / FILE_MS) * ROWS + row, stamp));
    // Not compressed, as the sandbox's past has thousands of these.
    return eventZip(stamp, lines, 0);
  },
};

export const sample: Sample = {
  hosts: [...filesSample.hosts, ...searchSample.hosts],
  answer: (request) => (searchSample.hosts.includes(request.url.host) ? searchSample : filesSample).answer(request),
};
