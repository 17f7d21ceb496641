import { airframeAt, MAKER } from "../../sandbox/airframes.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["hexdb.io"],
  answer(request) {
    const airframe = airframeAt(request);
    if (!airframe) return json({ status: "404", error: "Aircraft not found." }, 404);
    return json({
      ModeS: airframe.hex.toUpperCase(),
      Registration: airframe.registration,
      Manufacturer: MAKER,
      Type: `Model ${airframe.designator}`,
      ICAOTypeCode: airframe.designator,
      RegisteredOwners: airframe.owner,
      OperatorFlagCode: airframe.designator,
    });
  },
};
