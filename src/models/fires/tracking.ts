import { type Cluster, Clusters, type Detection } from "./clusters.js";
import { cornersOfCell, type Outline, outlineAround } from "./outline.js";
import { satelliteOf } from "./spot.js";
import type { FireTable } from "./table.js";

/** The smallest cluster that starts a fire. Smaller ones are mostly field burning, and too many to keep. */
export const MIN_DETECTIONS = 10;
/** One satellite's detections of a fire that are this close in time are one overpass. */
const OVERPASS_MINUTES = 15;

export interface TrackedFire<Known> {
  /** The fires known before that it continues: none for a new one, and several when they have joined. */
  known: Known[];
  /** Around its detections and the known fires. */
  outline: Outline;
  /** Oldest first. Empty for a known fire that is no longer seen. */
  detections: Detection[];
}

interface Group<Known> {
  known: Known[];
  outline: Outline;
  clusters: Cluster[];
}

/**
 * Gives each known fire the clusters within its outline, and starts a fire from each large cluster that is left.
 * Fires take in clusters until none is left within them, so a second run over the same detections changes nothing.
 */
export function trackFires<Known>(
  tables: readonly FireTable[],
  known: ReadonlyMap<Known, Outline>,
): TrackedFire<Known>[] {
  const clusters = new Clusters(tables);
  const groups = new Set<Group<Known>>();
  const owners = new Map<Cluster, Group<Known>>();
  const grow = (group: Group<Known>): void => {
    groups.add(group);
    for (let size = -1; size < group.clusters.length; ) {
      size = group.clusters.length;
      const outlines = [group.outline];
      for (const cluster of clusters.within(group.outline)) {
        if (owners.get(cluster) === group) continue;
        const other = owners.get(cluster) ?? { known: [], outline: outlineOf(cluster), clusters: [cluster] };
        groups.delete(other);
        group.known.push(...other.known);
        outlines.push(other.outline);
        for (const taken of other.clusters) {
          group.clusters.push(taken);
          owners.set(taken, group);
        }
      }
      group.outline = outlineAround(outlines.flat());
    }
  };
  for (const [fire, outline] of known) grow({ known: [fire], outline, clusters: [] });
  for (const cluster of clusters.all) {
    if (owners.has(cluster) || cluster.detections.length < MIN_DETECTIONS) continue;
    if (detectionsOf([cluster]).length >= MIN_DETECTIONS)
      grow({ known: [], outline: outlineOf(cluster), clusters: [] });
  }
  return [...groups].map(({ known, outline, clusters }) => ({ known, outline, detections: detectionsOf(clusters) }));
}

function outlineOf({ cells }: Cluster): Outline {
  return outlineAround(cells.flatMap(cornersOfCell));
}

/** Two files can hold the same detection. */
function detectionsOf(clusters: readonly Cluster[]): Detection[] {
  const compare = (a: Detection, b: Detection): number => a.minute - b.minute || a.spot - b.spot;
  return clusters
    .flatMap(({ detections }) => detections)
    .sort(compare)
    .filter((detection, index, all) => index === 0 || compare(all[index - 1] as Detection, detection) !== 0);
}

/** The most power that one satellite saw in one overpass. Takes the detections oldest first. */
export function peakPowerMw(detections: readonly Detection[]): number | undefined {
  const overpasses = new Map<string, { minute: number; totalMw: number }>();
  let peakMw: number | undefined;
  for (const { minute, spot, frpMw } of detections) {
    if (Number.isNaN(frpMw)) continue;
    const { id } = satelliteOf(spot);
    let overpass = overpasses.get(id);
    if (!overpass || minute - overpass.minute > OVERPASS_MINUTES) overpass = { minute, totalMw: 0 };
    overpass.totalMw += frpMw;
    overpasses.set(id, overpass);
    peakMw = Math.max(peakMw ?? 0, overpass.totalMw);
  }
  return peakMw;
}
