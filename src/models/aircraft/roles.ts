import { MilitaryAircraftType as Type } from "../../../gen/worldmon/military/v1/aircraft_pb.js";
import { lazy } from "../../base/lazy.js";
import type { Contact } from "./contact.js";

// ICAO type designators. One that serves in several roles, such as the 737's, is listed only with a country.
const DESIGNATORS: readonly [Type, string][] = [
  [Type.FIGHTER, "A10 EUFI F5 F15 F16 F18 F18H F18S F22 F35 HAR MG29 MIR2 RFAL SB39 SU27 TOR VF35"],
  [Type.BOMBER, "B1 B2 B52 T160 T22M TU95"],
  [Type.TANKER, "K35E K35R KC46 US:B762 IT:B762 JP:B762 GB:A332 FR:A332 NL:A332 AU:A332 SG:A332 KR:A332"],
  [Type.AWACS, "A50 E2 E3CF E3TF E6 E737 E767"],
  [Type.RECONNAISSANCE, "R135 U2"],
  [Type.PATROL, "ATLA P1 P3 P8"],
  [Type.DRONE, "HRON Q1 Q4 Q9"],
  [Type.TRAINER, "AJET G115 G120 G12T HAWK L39 M339 M345 M346 PC7 PC9 PC21 T38 TEX2 TUCA"],
  [Type.TRANSPORT, "A124 A400 AN12 AN26 AN32 C2 C5 C5M C17 C27J C30J C130 C160 C295 CN35 E390 IL76 KC2 Y20"],
  [
    Type.HELICOPTER,
    "A109 A139 A169 AS32 AS50 AS55 AS65 B06 B212 B412 B429 EC25 EC35 EC45 EH10 H47 H53 H53S H60 H64 LYNX MI8 NH90 " +
      "PUMA S92 TIGR UH1 UH1Y V22",
  ],
];

const TYPE_BY_AIRFRAME = { rotorcraft: Type.HELICOPTER, uncrewed: Type.DRONE };

const typeByDesignator = lazy(
  () => new Map(DESIGNATORS.flatMap(([type, list]) => list.split(" ").map((designator) => [designator, type]))),
);

/** The roles that count as combat or combat support, in words. */
export const COMBAT_ROLES: ReadonlyMap<Type | undefined, string> = new Map([
  [Type.FIGHTER, "fighter flights"],
  [Type.BOMBER, "bomber flights"],
  [Type.TANKER, "air refuelling"],
  [Type.AWACS, "airborne early warning"],
  [Type.RECONNAISSANCE, "reconnaissance"],
  [Type.PATROL, "maritime patrol"],
  [Type.DRONE, "drone flights"],
]);

/** Only for an aircraft that is known to be military. */
export function typeOf({ listing, airframe }: Contact, country: string): Type | undefined {
  const types = typeByDesignator();
  const listed = listing && (types.get(`${country}:${listing.designator}`) ?? types.get(listing.designator));
  return listed ?? (airframe && TYPE_BY_AIRFRAME[airframe]);
}
