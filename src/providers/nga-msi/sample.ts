import { DAY_MS, floorTo, HOUR_MS } from "../../base/time.js";
import type { Series } from "../../models/navigational-warnings.js";
import { type Sample, text } from "../../sandbox/sample.js";
import { SERIES_FILES } from "./memorandum.js";

type SampleMessage = readonly [ageDays: number, lastsDays: number | undefined, body: string];

const MESSAGES: Record<Series, readonly SampleMessage[]> = {
  "NAVAREA IV": [
    [
      1,
      12,
      "NORTH ATLANTIC.\n1. CABLE OPERATIONS IN PROGRESS BY CABLESHIP SAMPLE ONE\n   IN VICINITY 40-00.00N 060-00.00W. WIDE BERTH REQUESTED.",
    ],
    [
      2,
      3,
      "WESTERN NORTH ATLANTIC.\nFLORIDA.\n1. HAZARDOUS OPERATIONS, ROCKET LAUNCHING IN AREA BOUND BY\n   28-40.00N 080-35.00W, 29-00.00N 079-50.00W,\n   28-30.00N 079-45.00W, 28-25.00N 080-30.00W.",
    ],
    [40, undefined, "CARIBBEAN SEA.\nPANAMA.\nCHART 26068.\nOUTER BREAKWATER LIGHT 09-23.40N 079-55.20W UNLIT."],
  ],
  "NAVAREA XII": [
    [1, 4, "NORTH PACIFIC.\nHAWAII.\n1. GUNNERY EXERCISES WITHIN 20 MILES OF 22-30.00N 160-30.00W."],
    [9, undefined, "BERING STRAIT.\nALASKA.\nSCIENTIFIC MOORING ESTABLISHED IN 65-50.00N 168-30.00W."],
  ],
  HYDROLANT: [
    [1, 3, "SOUTH ATLANTIC.\nSOUTH AFRICA.\n1. CONTAINERS ADRIFT IN VICINITY 35-10.00S 019-30.00E."],
    [1, 5, "BLACK SEA.\nROMANIA.\n1. DRIFTING OBJECT REPORTED IN VICINITY 44-10.00N 029-40.00E."],
    [3, undefined, "DOVER STRAIT.\nENGLAND.\nDANGEROUS WRECK IN 51-05.00N 001-35.00E."],
    [
      6,
      20,
      "NORTH SEA.\nNORWAY.\n1. SURVEY OPERATIONS BY M/V SAMPLE TWO TOWING SIX\n   4000 METER LONG CABLES IN VICINITY 57-00.00N 004-00.00E.",
    ],
  ],
  HYDROPAC: [
    [1, 6, "STRAIT OF HORMUZ.\nPERSIAN GULF.\n1. GNSS INTERFERENCE REPORTED IN VICINITY 26-20.00N 056-20.00E."],
    [
      2,
      undefined,
      "RED SEA.\nDNC 10.\nCABLE FAULT REPORTED ON SAMPLE RED SEA LINK. REPAIRS BY\nCABLESHIP SAMPLE THREE IN VICINITY 13-00.00N 043-06.00E.",
    ],
    [
      4,
      8,
      "SOUTH CHINA SEA.\n1. SPACE DEBRIS IN AREA BOUND BY\n   20-00.00N 120-00.00E, 20-00.00N 121-30.00E,\n   19-20.00N 121-30.00E, 19-20.00N 120-00.00E.",
    ],
    [15, undefined, "SINGAPORE STRAIT.\nDERELICT BARGE ADRIFT IN 01-12.00N 103-35.00E."],
  ],
  HYDROARC: [
    [
      2,
      5,
      "BARENTS SEA.\n1. ICEBERGS REPORTED ALONG TRACKLINE JOINING\n   76-00.00N 030-00.00E, 76-30.00N 036-00.00E.",
    ],
    [30, undefined, "BEAUFORT SEA.\nCANADA.\nRADIO SERVICES UNRELIABLE UNTIL FURTHER NOTICE."],
  ],
};

/** Such as `162139Z NOV 26`. */
function dateTimeGroup(ms: number): string {
  const [, day, month = "", year = "", time = ""] = new Date(ms).toUTCString().split(" ");
  return `${day}${time.slice(0, 5).replace(":", "")}Z ${month.toUpperCase()} ${year.slice(2)}`;
}

function memorandum(series: Series, nowMs: number): string {
  const todayMs = floorTo(nowMs, DAY_MS);
  const messages = MESSAGES[series].map(([ageDays, lastsDays, body], index) => {
    const issued = dateTimeGroup(todayMs - ageDays * DAY_MS + series.length * HOUR_MS);
    const expiry = lastsDays ? `\n2. CANCEL THIS MSG ${dateTimeGroup(todayMs + lastsDays * DAY_MS)}.` : "";
    return `${issued}\n${series} ${900 - index}/${issued.slice(-2)}.\n${body}${expiry}\n`;
  });
  const heading = `${series} IN FORCE AS OF ${dateTimeGroup(todayMs).slice(0, -3)}.`;
  return ["", heading, "", "These warnings are invented.", "", ...messages].join("\n");
}

export const sample: Sample = {
  hosts: ["msi.nga.mil"],
  answer({ url, nowMs }) {
    const file = (url.searchParams.get("key") ?? url.pathname).split("/").at(-1);
    const series = (Object.keys(SERIES_FILES) as Series[]).find((name) => SERIES_FILES[name] === file);
    return series && text(memorandum(series, nowMs));
  },
};
