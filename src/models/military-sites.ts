import { create } from "@bufbuild/protobuf";
import { type MilitaryBaseEntry, MilitaryBaseEntrySchema } from "../../gen/worldmon/military/v1/bases_pb.js";
import { groupBy } from "../base/maps.js";
import { sortedBy } from "../base/order.js";
import { Slice } from "../base/slices.js";
import { DAY_MS, MINUTE_MS } from "../base/time.js";
import type { Feed, Loaded } from "../feeds/feed.js";
import type { Records } from "../feeds/records.js";
import { countryAt } from "../geo/borders.js";
import type { Point } from "../geo/geometry.js";
import type { BaseKind, BaseType } from "../reference/base-kinds.js";

/** The world's bases, by tier and then id. */
export type BasesFeed = Feed<null, MilitaryBaseEntry[]>;

/** What a provider says of a base. One base can come in several rows. */
export interface Site {
  id: string;
  name: string;
  point: Point;
  kind: BaseKind;
  operator: string;
  /** Used only where our own borders find no country, as on a small island. */
  country?: string | undefined;
  tier?: number;
}

export const worldOfBases = {
  keepForMs: 180 * DAY_MS,
  retryAfterMs: 10 * MINUTE_MS,
  freshForMs: (): number => 7 * DAY_MS,
  outageIfEmpty: { items: "bases in the whole world" },
  probe: (): null => null,
  plausible: { read: [500, 200_000] as const },
};

// In order: a "Marine Corps Air Station" belongs to the marines, and an "Army Air Corps" to the army.
const TYPE_BY_WORDS: readonly [BaseType, RegExp][] = [
  ["space_force", /\bspace force\b/i],
  ["coast_guard", /\bcoast guard\b/i],
  ["marines", /\b(?:marine corps|marines)\b/i],
  ["navy", /\b(?:navy|naval|fleet|RNAS|HMNB|maritime self-defense)\b/i],
  [
    "air_force",
    /\b(?:air (?:and space |self-defense )?forces?|aerospace forces?|air national guard|luftwaffe|RAF|RAAF)\b/i,
  ],
  // China's armed forces as a whole are called an army.
  ["army", /\b(?:(?<!liberation )army|ground (?:self-defense )?forces?|land forces)\b/i],
];

export async function loadedBases(sites: Records<Site>): Promise<Loaded<MilitaryBaseEntry[]>> {
  const bases: MilitaryBaseEntry[] = [];
  const slice = new Slice();
  for (const rows of groupBy(sites.value, ({ id }) => id).values()) {
    bases.push(toBase(rows));
    if (slice.spent()) await slice.next();
  }
  const note =
    "Volunteers document these bases: coverage is uneven, and some have closed. " +
    "A category that is false is only not stated, and cat_nuclear never is";
  return { ...sites, value: sortedBy(bases, ({ tier = 0, id }) => [tier, id]), note };
}

function toBase(rows: readonly Site[]): MilitaryBaseEntry {
  const { id, name, point, country, tier } = rows[0] as Site;
  const kinds = new Set(rows.map(({ kind }) => kind).sort());
  const branch = [...new Set(rows.map(({ operator }) => operator).filter(Boolean))].sort().join("; ");
  const type = typeIn(branch) ?? typeIn(name);
  return create(MilitaryBaseEntrySchema, {
    id,
    name,
    ...point,
    kind: [...kinds].find((kind) => kind !== "base") ?? "base",
    countryIso2: countryAt(point)?.alpha2 ?? country,
    type,
    tier,
    catAirforce: kinds.has("air_base") || type === "air_force",
    catNaval: kinds.has("naval_base") || type === "navy",
    catSpace: type === "space_force",
    catTraining: kinds.has("training_area") || /\btraining\b/i.test(name),
    branch,
  });
}

function typeIn(text: string): BaseType | undefined {
  return TYPE_BY_WORDS.find(([, words]) => words.test(text))?.[0];
}
