import type { MessageInitShape } from "@bufbuild/protobuf";
import type {
  GetPopulationExposureRequest,
  GetPopulationExposureResponseSchema,
} from "../../../gen/worldmon/displacement/v1/displacement_pb.js";
import { invalid } from "../../base/errors.js";
import { compareText } from "../../base/order.js";
import type { Settings } from "../../base/settings.js";
import { estimateExposure } from "../../datasets/exposure.js";
import { populationMap } from "../../geo/geodata.js";
import { geonames } from "../../providers/geonames/index.js";
import { type IndicatorValue, worldBank, worldBankLatest } from "../../providers/world-bank/index.js";
import { allCountries } from "../../reference/countries.js";
import { countriesOf, inCountries } from "../../reference/country-filter.js";
import { useBundled } from "../../request/bundled.js";
import type { RequestContext } from "../../request/context.js";

type Answer = MessageInitShape<typeof GetPopulationExposureResponseSchema>;

const [POPULATION, LAND_AREA] = ["SP.POP.TOTL", "AG.LND.TOTL.K2"];
const DEFAULT_RADIUS_KM = 50;
/** Areas of territories that are too small for the map. */
const UNMAPPED_KM2: Readonly<Record<string, number>> = { CC: 14, MC: 2, VA: 0.44 };
const METHOD =
  "An estimate from a bundled copy of its settlements, plus each country's other people spread evenly over its land";

function byCountry(rows: readonly IndicatorValue[] = []): Map<string, number> {
  return new Map(rows.map(({ countryCode, value }) => [countryCode, value]));
}

export async function exposureAt(
  request: GetPopulationExposureRequest,
  context: RequestContext,
  settings: Settings,
): Promise<Answer> {
  if (countriesOf(request).length > 0) throw invalid("country and countries are not used when mode is exposure.");
  const { lat: latitude, lon: longitude } = request;
  if (latitude === undefined || longitude === undefined)
    throw invalid("lat and lon are required when mode is exposure.");
  if (!useBundled(context, geonames, settings, { note: METHOD })) return { success: false };
  const [map, populations] = await Promise.all([populationMap(), context.read(worldBankLatest, POPULATION)]);
  const exposureRadiusKm = request.radius || DEFAULT_RADIUS_KM;
  const estimate = estimateExposure(map, byCountry(populations.value), { latitude, longitude }, exposureRadiusKm);
  return { success: true, exposure: { ...estimate, exposureRadiusKm } };
}

export async function countryPopulations(
  request: GetPopulationExposureRequest,
  context: RequestContext,
  settings: Settings,
): Promise<Answer> {
  if (request.lat !== undefined || request.lon !== undefined || request.radius !== 0)
    context.note(worldBank, "lat, lon and radius are used only when mode is exposure");
  const [populations, areas] = await Promise.all([
    context.read(worldBankLatest, POPULATION),
    context.read(worldBankLatest, LAND_AREA),
  ]);
  if (!populations.value) return { success: false };
  const note = "Stands in where the World Bank has no population or area";
  const map = useBundled(context, geonames, settings, { note }) ? await populationMap() : undefined;
  const rows = new Map(populations.value.map((row) => [row.countryCode, row]));
  const areasKm2 = byCountry(areas.value);
  const countries = allCountries().flatMap(({ alpha2, alpha3, name }) => {
    const row = rows.get(alpha2);
    const population = row?.value ?? map?.settledByCountry.get(alpha2);
    if (population === undefined || !inCountries(request, alpha2)) return [];
    const areaKm2 = areasKm2.get(alpha2) || map?.areaKm2ByCountry.get(alpha2) || UNMAPPED_KM2[alpha2];
    return {
      code: alpha3,
      name,
      population: BigInt(Math.round(population)),
      densityPerKm2: areaKm2 ? Math.round(population / areaKm2) : undefined,
      year: row?.year,
      settlementsOnly: !row,
    };
  });
  return { success: true, countries: countries.sort((a, b) => compareText(a.code, b.code)) };
}
