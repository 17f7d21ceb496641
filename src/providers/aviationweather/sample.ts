import { floorTo, HOUR_MS } from "../../base/time.js";
import { json, noise, pick, type Sample } from "../../sandbox/sample.js";

const GOOD_WEATHER = { visib: "6+", wspd: 8, clouds: [], fltCat: "VFR" };
const BAD_WEATHER = [
  { visib: 0.25, wspd: 2, wxString: "FG", clouds: [{ cover: "OVC", base: 200 }], fltCat: "LIFR" },
  { visib: 2, wspd: 12, wxString: "-RA BR", clouds: [{ cover: "BKN", base: 800 }], fltCat: "IFR" },
  { visib: 4, wspd: 24, wgst: 38, wxString: "TSRA", clouds: [{ cover: "BKN", base: 2500 }], fltCat: "MVFR" },
];

export const sample: Sample = {
  hosts: ["aviationweather.gov"],
  answer: ({ url, nowMs }) =>
    json(
      (url.searchParams.get("ids") ?? "").split(",").map((icaoId) => ({
        icaoId,
        obsTime: floorTo(nowMs, HOUR_MS / 2) / 1000,
        ...(noise(icaoId) < 0.1 ? pick(BAD_WEATHER, icaoId, "weather") : GOOD_WEATHER),
      })),
    ),
};
