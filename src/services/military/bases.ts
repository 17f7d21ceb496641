import { create } from "@bufbuild/protobuf";
import {
  type MilitaryBaseCluster,
  MilitaryBaseClusterSchema,
  type MilitaryBaseEntry,
} from "../../../gen/worldmon/military/v1/bases_pb.js";
import type { ListMilitaryBasesRequest } from "../../../gen/worldmon/military/v1/military_pb.js";
import { addTo, groupBy, keyOfLargest } from "../../base/maps.js";
import { boxOf, inBox } from "../../geo/box.js";
import { centroid, type Point } from "../../geo/geometry.js";
import { overpass, overpassBases } from "../../providers/overpass/index.js";
import { wikidata, wikidataBases } from "../../providers/wikidata/index.js";
import { inCountries } from "../../reference/country-filter.js";
import type { RequestContext } from "../../request/context.js";
import type { Provider } from "../../upstream/provider.js";

const MAX_MARKERS = 2000;
const LAST_CLUSTERED_ZOOM = 14;
/** A 256-pixel tile holds four 64-pixel squares a side. */
const FINEST_SQUARES_A_SIDE = 4 * 2 ** LAST_CLUSTERED_ZOOM;
const MERCATOR_LIMIT_DEGREES = 85.051129;

export interface BaseView {
  bases: MilitaryBaseEntry[];
  clusters: MilitaryBaseCluster[];
  totalInView: number;
  truncated: boolean;
}

/** A worldwide query is costly for Overpass, so it is not sent while Wikidata is merely stale or slow. */
async function allBases(context: RequestContext): Promise<[Provider, MilitaryBaseEntry[]]> {
  const { value, failure } = await context.read(wikidataBases, null);
  if (value) return [wikidata, value];
  if (failure?.kind === "warming_up") throw context.toUnavailableError();
  return [overpass, await context.need(overpassBases, null)];
}

/** Notes the bases that the filters cannot match, so that a short list is not mistaken for a complete one. */
export async function matchingBases(
  request: ListMilitaryBasesRequest,
  context: RequestContext,
): Promise<MilitaryBaseEntry[]> {
  const { type, kind } = request;
  const box = boxOf(request);
  const [provider, all] = await allBases(context);
  if (kind && !all.some((base) => base.kind === kind))
    context.note(provider, `It has no kind ${kind}, and lists such a site as base or not at all`);
  const inView = all.filter(
    (base) => inBox(box, base) && (!kind || base.kind === kind) && inCountries(request, base.countryIso2),
  );
  if (!type) return inView;
  const untyped = inView.filter((base) => !base.type).length;
  if (untyped > 0) context.note(provider, `Bases whose type is not known are left out: ${untyped} of ${inView.length}`);
  return inView.filter((base) => base.type === type);
}

/** The squares of one zoom nest in those of the last, so a cluster only ever splits as the map zooms in. */
export function viewOf(inView: readonly MilitaryBaseEntry[], zoom: number | undefined): BaseView {
  const groups =
    zoom === undefined || zoom > LAST_CLUSTERED_ZOOM ? inView.map((base) => [base]) : bySquare(inView, zoom);
  const clusters = groups
    .filter((group) => group.length > 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_MARKERS)
    .map(toCluster);
  const alone = groups.filter((group) => group.length === 1).flat();
  return {
    bases: alone.slice(0, MAX_MARKERS - clusters.length),
    clusters,
    totalInView: inView.length,
    truncated: groups.length > MAX_MARKERS,
  };
}

function bySquare(bases: readonly MilitaryBaseEntry[], zoom: number): MilitaryBaseEntry[][] {
  const shift = LAST_CLUSTERED_ZOOM - zoom;
  const groups = groupBy(bases, (base) => {
    const [column, row] = finestSquareOf(base);
    return (column >> shift) * FINEST_SQUARES_A_SIDE + (row >> shift);
  });
  return [...groups.values()];
}

/** In the Web Mercator projection, as maps draw it. */
function finestSquareOf({ latitude, longitude }: Point): [column: number, row: number] {
  const radians = (Math.max(-MERCATOR_LIMIT_DEGREES, Math.min(MERCATOR_LIMIT_DEGREES, latitude)) * Math.PI) / 180;
  const indexAt = (share: number): number =>
    Math.max(0, Math.min(FINEST_SQUARES_A_SIDE - 1, Math.floor(share * FINEST_SQUARES_A_SIDE)));
  return [indexAt(longitude / 360 + 0.5), indexAt(0.5 - Math.asinh(Math.tan(radians)) / (2 * Math.PI))];
}

function toCluster(bases: MilitaryBaseEntry[]): MilitaryBaseCluster {
  const [firstColumn, firstRow] = finestSquareOf(bases[0] as Point);
  const countByType = new Map<string, number>();
  let differingBits = 0;
  for (const base of bases) {
    const [column, row] = finestSquareOf(base);
    differingBits |= (column ^ firstColumn) | (row ^ firstRow);
    if (base.type) addTo(countByType, base.type, 1);
  }
  return create(MilitaryBaseClusterSchema, {
    ...centroid(bases),
    count: bases.length,
    dominantType: keyOfLargest(countByType),
    // Each zoom level reads one more bit of the squares, so the highest bit that differs gives the zoom at which they
    // split.
    expansionZoom: LAST_CLUSTERED_ZOOM + 1 - (32 - Math.clz32(differingBits)),
  });
}
