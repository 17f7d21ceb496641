import { DAY_MS, isoDate } from "../../base/time.js";
import { json, pick, type Sample } from "../../sandbox/sample.js";
import { COUNTRIES, hoursAgo, several, spaced } from "../../sandbox/threats.js";

export const sample: Sample = {
  hosts: ["feodotracker.abuse.ch"],
  answer: ({ nowMs }) =>
    json(
      several(8, (index) => ({
        ip_address: `192.0.2.${10 + index}`,
        port: pick([443, 8080, 2222], "port", index),
        status: index % 3 === 2 ? "offline" : "online",
        hostname: null,
        country: COUNTRIES[index],
        first_seen: spaced(hoursAgo(nowMs, 900 + index * 50)),
        last_online: isoDate(nowMs - index * 2 * DAY_MS),
        malware: pick(["QakBot", "Emotet", "Dridex"], "family", index),
      })),
    ),
};
