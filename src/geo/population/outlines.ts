import { readPackageFile } from "../../base/lazy.js";
import { Slice } from "../../base/slices.js";

/** One connected piece of a country. */
export interface Outline {
  /** ISO 3166-1 numeric, where Natural Earth gives one. */
  numeric: string | undefined;
  /** Its coasts and borders in no order, each as longitude, latitude, longitude, latitude and so on. */
  lines: Float32Array[];
}

interface Topology {
  transform: { scale: [number, number]; translate: [number, number] };
  objects: { countries: { geometries: { id?: string; type: string; arcs: number[][] | number[][][] }[] } };
}

/** Natural Earth's countries at 1:10 million. The TopoJSON is parsed arc by arc, as the whole would block the server. */
export async function readOutlines(): Promise<Outline[]> {
  const text = (await readPackageFile("world-atlas/countries-10m.json")).toString("latin1");
  const from = text.indexOf("[[[", text.lastIndexOf('"arcs":'));
  const to = text.indexOf("]]]", from);
  const { transform, objects } = JSON.parse(`${text.slice(0, from)}[]${text.slice(to + 3)}`) as Topology;
  const { scale, translate } = transform;
  const slice = new Slice();
  const lines: Float32Array[] = [];
  for (const arc of text.slice(from + 3, to).split("]],[[")) {
    const steps = JSON.parse(`[${arc.replaceAll("],[", ",")}]`) as number[];
    const line = new Float32Array(steps.length);
    for (let [at, x, y] = [0, 0, 0]; at < steps.length; at += 2) {
      x += steps[at] as number;
      y += steps[at + 1] as number;
      line[at] = x * scale[0] + translate[0];
      line[at + 1] = y * scale[1] + translate[1];
    }
    lines.push(line);
    if (slice.spent()) await slice.next();
  }
  return objects.countries.geometries.flatMap(({ id, type, arcs }) =>
    ((type === "Polygon" ? [arcs] : arcs) as number[][][]).map((rings) => ({
      numeric: id,
      // A negative index is an arc walked backwards.
      lines: rings.flat().map((index) => lines[index < 0 ? ~index : index] as Float32Array),
    })),
  );
}
