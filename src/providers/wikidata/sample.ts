import { sampleBases } from "../../sandbox/bases.js";
import { json, noise, type Sample } from "../../sandbox/sample.js";

const literal = (value: string | number): object => ({ type: "literal", value: String(value) });
const entity = (id: string): object => ({ type: "uri", value: `http://www.wikidata.org/entity/${id}` });

export const sample: Sample = {
  hosts: ["query.wikidata.org"],
  answer() {
    const bindings = sampleBases().map((base) => ({
      item: entity(`Q${base.id}`),
      itemLabel: literal(base.name),
      coord: literal(`Point(${base.lon} ${base.lat})`),
      type: entity(base.wikidataClass),
      iso: literal(base.country),
      operatorLabel: literal(base.operator),
      links: literal(1 + Math.floor(noise(base.id, "links") * 30)),
    }));
    return json({ head: { vars: Object.keys(bindings[0] ?? {}) }, results: { bindings } });
  },
};
