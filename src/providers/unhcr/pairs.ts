import { create } from "@bufbuild/protobuf";
import { z } from "zod";
import {
  type CountryDisplacement,
  CountryDisplacementSchema,
  type DisplacementFlow,
  DisplacementFlowSchema,
  type DisplacementSummary,
  DisplacementSummarySchema,
  GlobalDisplacementTotalsSchema,
} from "../../../gen/worldmon/displacement/v1/displacement_pb.js";
import { compareText } from "../../base/order.js";
import { Slice } from "../../base/slices.js";
import { maybeText } from "../../feeds/records.js";
import { representativePoint } from "../../geo/borders.js";
import { countryByCode } from "../../reference/countries.js";

/** Counts come as numbers, as the text "0", and as "-" where the category does not apply. */
const people = z
  .union([z.int().nonnegative(), z.string().regex(/^(\d+|-)$/)])
  .transform((count) => (count === "-" ? 0n : BigInt(count)));

/** One origin and one country of asylum. `coo` and `coa` are not read: in UNHCR's own codes AUS is Austria. */
export const Pair = z.object({
  year: z.coerce.number().int(),
  coo_iso: maybeText,
  coa_iso: maybeText,
  refugees: people,
  asylum_seekers: people,
  idps: people,
  stateless: people,
  oip: people.nullish(),
});
export type Pair = z.infer<typeof Pair>;

export async function summarise(year: number, pairs: readonly Pair[]): Promise<DisplacementSummary> {
  const globalTotals = create(GlobalDisplacementTotalsSchema);
  const entries = new Map<string, CountryDisplacement | undefined>();
  const entryOf = (code: string): CountryDisplacement | undefined => {
    if (!entries.has(code)) entries.set(code, emptyEntry(code));
    return entries.get(code);
  };
  const topFlows: DisplacementFlow[] = [];
  const slice = new Slice();
  for (const pair of pairs) {
    const origin = entryOf(pair.coo_iso);
    const host = entryOf(pair.coa_iso);
    for (const sums of origin ? [globalTotals, origin] : [globalTotals]) {
      sums.refugees += pair.refugees;
      sums.asylumSeekers += pair.asylum_seekers;
      sums.idps += pair.idps;
      sums.othersInNeed += pair.oip ?? 0n;
    }
    globalTotals.stateless += pair.stateless;
    if (host) {
      // The stateless have no origin, so they count where they live.
      host.stateless += pair.stateless;
      host.hostRefugees += pair.refugees;
      host.hostAsylumSeekers += pair.asylum_seekers;
    }
    if (origin && host && origin !== host && pair.refugees > 0n) topFlows.push(flowOf(origin, host, pair.refugees));
    if (slice.spent()) await slice.next();
  }
  const countries = [...entries.values()].flatMap((entry) => entry ?? []);
  for (const country of countries) {
    country.totalDisplaced = totalOf(country);
    country.hostTotal = country.hostRefugees + country.hostAsylumSeekers;
  }
  globalTotals.total = totalOf(globalTotals);
  countries.sort(
    (a, b) =>
      Number(b.totalDisplaced - a.totalDisplaced) || Number(b.hostTotal - a.hostTotal) || compareText(a.code, b.code),
  );
  topFlows.sort(
    (a, b) => Number(b.refugees - a.refugees) || compareText(a.originCode + a.asylumCode, b.originCode + b.asylumCode),
  );
  return create(DisplacementSummarySchema, { year, globalTotals, countries, topFlows });
}

/** Stateless, unknown and not applicable. */
const NO_PLACE = ["XXA", "UNK", "-", ""];

/** The codes that name a place or a people but no ISO country, such as TIB (Tibetan). */
export function unlistedCodes(pairs: readonly Pair[]): string[] {
  const codes = new Set(pairs.flatMap((pair) => [pair.coo_iso, pair.coa_iso]));
  return [...codes].filter((code) => !NO_PLACE.includes(code) && !countryByCode(code)).sort();
}

/** Undefined for what is no country: XXA (stateless), UNK (unknown), TIB (Tibetan) and "-". */
function emptyEntry(alpha3: string): CountryDisplacement | undefined {
  const country = countryByCode(alpha3);
  if (!country) return undefined;
  const { alpha2, name } = country;
  return create(CountryDisplacementSchema, { code: alpha2, name, location: representativePoint(alpha2) });
}

function totalOf(sums: Pick<CountryDisplacement, "refugees" | "asylumSeekers" | "idps" | "stateless">): bigint {
  return sums.refugees + sums.asylumSeekers + sums.idps + sums.stateless;
}

function flowOf(origin: CountryDisplacement, host: CountryDisplacement, refugees: bigint): DisplacementFlow {
  return create(DisplacementFlowSchema, {
    originCode: origin.code,
    originName: origin.name,
    originLocation: origin.location,
    asylumCode: host.code,
    asylumName: host.name,
    asylumLocation: host.location,
    refugees,
  });
}
