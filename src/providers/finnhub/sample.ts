import { isUnknownId, json, type Sample } from "../../sandbox/sample.js";
import { latestOf } from "../../sandbox/stocks.js";

export const sample: Sample = {
  hosts: ["finnhub.io"],
  answer({ url, nowMs }) {
    const symbol = (url.searchParams.get("symbol") ?? "").replace(".", "-");
    if (isUnknownId(symbol)) return json({ c: 0, d: null, dp: null, pc: 0, t: 0 });
    const { price, previousClose, lastMs } = latestOf(symbol, nowMs);
    return json({
      c: price,
      dp: Number(((price / previousClose - 1) * 100).toFixed(4)),
      pc: previousClose,
      t: lastMs / 1000,
    });
  },
};
