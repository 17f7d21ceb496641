import { isoSecond } from "../../base/time.js";
import { sampleBases } from "../../sandbox/bases.js";
import { json, type Sample } from "../../sandbox/sample.js";

export const sample: Sample = {
  hosts: ["overpass-api.de"],
  answer({ nowMs }) {
    const elements = sampleBases().map(({ id, lat, lon, name, osmTag, operator }) => ({
      type: "way",
      id,
      center: { lat, lon },
      tags: { military: osmTag, name, operator, wikidata: `Q${id}` },
    }));
    return json({ version: 0.6, osm3s: { timestamp_osm_base: isoSecond(nowMs) }, elements });
  },
};
