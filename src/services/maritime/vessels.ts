import { create } from "@bufbuild/protobuf";
import {
  type ListVesselsRequestSchema,
  type ListVesselsResponseSchema,
  type Vessel,
  VesselSchema,
} from "../../../gen/worldmon/maritime/v1/maritime_pb.js";
import { ApiError } from "../../base/errors.js";
import { firstIndex } from "../../base/order.js";
import { MINUTE_MS } from "../../base/time.js";
import { boxOf, inBox } from "../../geo/box.js";
import { PositionRows } from "../../models/ais/position-rows.js";
import { aisstream, worldTraffic } from "../../providers/aisstream/index.js";
import { balticTraffic, digitraffic } from "../../providers/digitraffic/index.js";
import type { RequestContext } from "../../request/context.js";
import type { Handler } from "../../request/domain.js";
import { pageOf } from "../../request/pages.js";
import type { Provider } from "../../upstream/provider.js";

/** One provider's vessels, ordered by MMSI. */
interface Fleet {
  provider: Provider;
  rows: PositionRows;
}

interface Report {
  fleet: Fleet;
  row: number;
}

async function readFleets(context: RequestContext): Promise<Fleet[]> {
  const world = (await context.readStream(worldTraffic)).value;
  const baltic = (await context.read(balticTraffic, null, { hasFallback: world !== undefined })).value?.traffic;
  if (!world && !baltic) throw context.toUnavailableError();
  const fleets: Fleet[] = [];
  for (const [provider, traffic] of [
    [aisstream, world],
    [digitraffic, baltic],
  ] as const) {
    if (traffic?.positions) fleets.push({ provider, rows: new PositionRows(traffic.positions) });
    else if (traffic) context.report(provider, { partial: "Its stored copy holds no single vessels" });
  }
  if (fleets.length === 0) throw new ApiError("warming_up", "No vessel positions have been stored yet.", MINUTE_MS);
  return fleets;
}

/** The vessel's row in each fleet that has it. */
function reportsOf(fleets: readonly Fleet[], mmsi: number): Report[] {
  return fleets.flatMap((fleet) => {
    const { rows } = fleet;
    const row = firstIndex(rows.length, (index) => rows.mmsi(index) >= mmsi);
    return row < rows.length && rows.mmsi(row) === mmsi ? [{ fleet, row }] : [];
  });
}

/** The first `limit` MMSIs after `afterMmsi` whose rows pass the test. */
function matchesIn({ rows }: Fleet, afterMmsi: number, limit: number, keep: (row: number) => boolean): number[] {
  const found: number[] = [];
  let row = firstIndex(rows.length, (index) => rows.mmsi(index) > afterMmsi);
  for (; row < rows.length && found.length < limit; row++) if (keep(row)) found.push(rows.mmsi(row));
  return found;
}

function latestOf(reports: readonly Report[]): Report {
  return reports.reduce((a, b) => (b.fleet.rows.heardAtMs(b.row) > a.fleet.rows.heardAtMs(a.row) ? b : a));
}

function toVessel(reports: readonly Report[]): Vessel {
  const { fleet, row } = latestOf(reports);
  const { mmsi, latitude, longitude, heardAtMs } = fleet.rows.position(row);
  return create(VesselSchema, {
    ...fleet.rows.details(row),
    mmsi: String(mmsi),
    name: reports.map((report) => report.fleet.rows.name(report.row)).find(Boolean) ?? "",
    location: { latitude, longitude },
    heardAt: BigInt(Math.round(heardAtMs)),
    provider: fleet.provider.id,
  });
}

export const listVessels: Handler<typeof ListVesselsRequestSchema, typeof ListVesselsResponseSchema> = async (
  request,
  context,
) => {
  const box = boxOf(request);
  const wanted = new Set(request.mmsi.map(Number));
  const fleets = await readFleets(context);
  const unheard = [...new Set(request.mmsi)].filter((mmsi) => reportsOf(fleets, Number(mmsi)).length === 0);
  for (const { provider } of unheard.length > 0 ? fleets : [])
    context.note(provider, `Not heard within 30 minutes in the waters covered: ${unheard.join(", ")}`);

  // A vessel that two providers hear is where the later report puts it.
  const isMatch = (fleet: Fleet, row: number): boolean =>
    (wanted.size === 0 || wanted.has(fleet.rows.mmsi(row))) &&
    inBox(box, fleet.rows.position(row)) &&
    latestOf(reportsOf(fleets, fleet.rows.mmsi(row))).fleet === fleet;
  const { size, cursor } = context.paging;
  const matches = fleets
    .flatMap((fleet) => matchesIn(fleet, Number(cursor?.after[0] ?? 0), size + 1, (row) => isMatch(fleet, row)))
    .sort((a, b) => a - b);
  const { items, pagination } = pageOf(
    context,
    matches.slice(0, size).map((mmsi) => toVessel(reportsOf(fleets, mmsi))),
    matches.length > size ? { after: [matches[size - 1] as number, ""] } : undefined,
  );
  return { vessels: items, pagination };
};
