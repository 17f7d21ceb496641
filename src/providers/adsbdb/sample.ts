import { airframeAt, MAKER } from "../../sandbox/airframes.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["api.adsbdb.com"],
  answer(request) {
    const airframe = airframeAt(request);
    if (!airframe) return json({ response: "unknown aircraft" }, 404);
    const aircraft = {
      mode_s: airframe.hex.toUpperCase(),
      registration: airframe.registration,
      manufacturer: MAKER,
      type: `Model ${airframe.designator}`,
      icao_type: airframe.designator,
      registered_owner: airframe.owner,
      registered_owner_operator_flag_code: "SMP",
    };
    return json({ response: { aircraft } });
  },
};
