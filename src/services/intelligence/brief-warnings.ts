// The brief's facts that an authority has issued: travel advice and natural hazards.
import type { Cyclone } from "../../../gen/worldmon/hazard/v1/cyclones_pb.js";
import {
  Disaster_AlertLevel as AlertLevel,
  type Disaster,
  Disaster_Type as Type,
} from "../../../gen/worldmon/hazard/v1/disasters_pb.js";
import { sortedBy } from "../../base/order.js";
import { isoDate } from "../../base/time.js";
import { ISSUER_NAMES, readAdvisories, travelAdvisories } from "../../datasets/travel-advisories.js";
import { mergeCyclones } from "../../models/cyclones.js";
import { gdacs, gdacsCyclones, gdacsDisasters } from "../../providers/gdacs/index.js";
import { eonetDisasters, nasaEonet } from "../../providers/nasa-eonet/index.js";
import { nhcCyclones, noaaNhc } from "../../providers/noaa-nhc/index.js";
import type { Country } from "../../reference/countries.js";
import type { RequestContext } from "../../request/context.js";
import type { Statement } from "./brief-facts.js";

export const hazardProviders = [gdacs, noaaNhc, nasaEonet];

export async function advisoryFacts({ alpha2 }: Country, context: RequestContext): Promise<Statement[]> {
  const advisories = (await readAdvisories(context)) ?? [];
  return advisories
    .filter(({ countries, advice }) => advice && countries.includes(alpha2))
    .map(({ issuer, destination, advice, updatedAt, url }) => {
      const updated = updatedAt === undefined ? "" : `, updated ${isoDate(Number(updatedAt))}`;
      const text = `${ISSUER_NAMES[issuer]} advice to its own citizens on ${destination}${updated}: ${advice}.`;
      return { topic: "advisories", text, providers: [travelAdvisories.id], url };
    });
}

const MAX_HAZARDS = 5;
const TYPES = [Type.FLOOD, Type.VOLCANO, Type.DROUGHT] as const;

type Hazard = Disaster | Cyclone;

function hazardFact(hazard: Hazard): Statement {
  const { id, relatedIds, startedAt, alertLevel, url } = hazard;
  const parts = [
    "title" in hazard ? hazard.title : `${hazard.classification || "Tropical cyclone"} ${hazard.name}`,
    startedAt && `since ${isoDate(Number(startedAt))}`,
    alertLevel && `GDACS alert level ${AlertLevel[alertLevel].toLowerCase()}`,
  ];
  const providers = hazardProviders
    .map((provider) => provider.id)
    .filter((provider) => [id, ...relatedIds].some((recordId) => recordId.startsWith(provider)));
  return { topic: "hazards", text: `${parts.filter(Boolean).join(", ")}.`, providers, url };
}

export async function hazardFacts({ alpha2 }: Country, context: RequestContext): Promise<Statement[]> {
  const [nhc, storms, lists] = await Promise.all([
    context.read(nhcCyclones, null),
    context.read(gdacsCyclones, null),
    Promise.all(TYPES.map((type) => context.read(gdacsDisasters, type))),
  ]);
  const missing: Type[] = TYPES.filter((_, index) => !lists[index]?.value);
  const standIns = missing.length > 0 ? (await context.read(eonetDisasters, null)).value : undefined;
  const hazards: Hazard[] = [
    ...mergeCyclones(storms.value?.map(({ record }) => record) ?? [], nhc.value ?? []),
    ...lists.flatMap(({ value = [] }) => value.map(({ record }) => record)),
    ...(standIns ?? []).filter(({ type }) => missing.includes(type)),
  ];
  const underWay = sortedBy(
    hazards.filter(({ countries, endedAt }) => !endedAt && countries.includes(alpha2)),
    ({ alertLevel = 0, id }) => [-alertLevel, id],
  );
  const count: Statement = {
    topic: "hazards",
    text: `Cyclones, floods, eruptions and droughts listed as under way there: ${underWay.length}.`,
    providers: [gdacs.id],
  };
  // Without all of GDACS's lists the count would be too low.
  const isWhole = storms.value && missing.length === 0;
  return [...(isWhole ? [count] : []), ...underWay.slice(0, MAX_HAZARDS).map(hazardFact)];
}
