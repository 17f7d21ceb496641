import { json, type Sample } from "../../sandbox/sample.js";
import { hoursAgo, several, spaced } from "../../sandbox/threats.js";

export const sample: Sample = {
  hosts: ["urlhaus-api.abuse.ch"],
  answer: ({ nowMs }) =>
    json({
      query_status: "ok",
      urls: several(12, (index) => ({
        id: 1000 + index,
        url:
          index % 2 === 0
            ? `http://198.51.100.${20 + index}:8081/bin.sh`
            : `https://files.example.net/${index}/setup.exe`,
        url_status: index % 4 === 3 ? "offline" : "online",
        date_added: `${spaced(hoursAgo(nowMs, index * 5))} UTC`,
        threat: "malware_download",
        tags: index % 2 === 0 ? ["elf", "mirai"] : null,
      })),
    }),
};
