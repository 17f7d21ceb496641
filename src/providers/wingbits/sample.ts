import { airframeAt, MAKER } from "../../sandbox/airframes.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["customer-api.wingbits.com"],
  answer(request) {
    const airframe = airframeAt(request);
    if (!airframe) return json({ message: "Not found" }, 404);
    return json({
      icao24: airframe.hex,
      registration: airframe.registration,
      manufacturerIcao: "SAMPLE",
      manufacturerName: MAKER,
      model: `Model ${airframe.designator}`,
      typecode: airframe.designator,
      serialNumber: Number.parseInt(airframe.hex.slice(3), 16),
      icaoAircraftType: null,
      operator: airframe.owner,
      operatorCallsign: "SAMPLE",
      operatorIcao: "SMP",
      owner: airframe.owner,
      built: "2008-05-01",
      engines: null,
      categoryDescription: null,
    });
  },
};
