import { DAY_MS, isoDate } from "../../base/time.js";
import { json, noise, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["api.first.org"],
  answer({ url, nowMs }) {
    const data = (url.searchParams.get("cve") ?? "").split(",").map((cve) => ({
      cve,
      epss: noise(cve).toFixed(5),
      percentile: (noise(cve) ** 0.05).toFixed(5),
      date: isoDate(nowMs - DAY_MS),
    }));
    return json({ status: "OK", total: data.length, data });
  },
};
