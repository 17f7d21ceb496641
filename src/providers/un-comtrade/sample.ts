import { yearOf } from "../../base/time.js";
import { json, type Sample } from "../../sandbox/sample.js";
import { dollarsOf } from "../../sandbox/trade-figures.js";

export const sample: Sample = {
  hosts: ["comtradeapi.un.org"],
  answer({ url, nowMs }) {
    const { reporterCode = "", partnerCode = "", period, cmdCode = "" } = Object.fromEntries(url.searchParams);
    const refYear = Number(period);
    const isTotal = partnerCode === "0" && cmdCode === "TOTAL";
    const data = (refYear < yearOf(nowMs) - 1 ? ["X", "M"] : []).map((flowCode) => ({
      ...{ refYear, reporterCode: Number(reporterCode), partnerCode: Number(partnerCode), flowCode, cmdCode },
      primaryValue: dollarsOf(refYear, isTotal, flowCode, reporterCode, partnerCode, cmdCode),
    }));
    return json({ count: data.length, data, error: "" });
  },
};
