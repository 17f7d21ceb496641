import { MilitaryOperator as Operator } from "../../../gen/worldmon/military/v1/aircraft_pb.js";

export interface Force {
  operator: Operator;
  name: string;
  branch: "air_force" | "navy" | "army" | "";
  /** The country whose addresses its aircraft carry. */
  country: string;
  /** Callsigns are one of these and then a digit. */
  prefixes: readonly string[];
  /** Types that no other force of its country flies. */
  designators: readonly string[];
}

function force(
  country: string,
  branch: Force["branch"],
  name: string,
  prefixes: string,
  operator = Operator.OTHER,
  designators = "",
): Force {
  const types = designators.match(/\w+/g) ?? [];
  return { operator, name, branch, country, prefixes: prefixes.split(" "), designators: types };
}

const USAF_TYPES = "A10 B1 B2 B52 B762 C5 C5M C17 C135 E3TF F15 F22 K35E K35R KC46 R135 U2";

const FORCES: readonly Force[] = [
  force("US", "air_force", "United States Air Force", "RCH SAM SPAR", Operator.USAF, USAF_TYPES),
  force("US", "navy", "United States Navy", "CNV", Operator.USN, "E2 E6 P3 P8"),
  force("US", "army", "United States Army", "PAT DUKE", Operator.US_ARMY, "H47 H64"),
  force("GB", "air_force", "Royal Air Force", "RRR RFR", Operator.RAF, "A332 A400 C17 E737 EUFI H47 P8 R135"),
  force("GB", "navy", "Royal Navy", "NVY", Operator.RN),
  force("GB", "army", "British Army", "AAC"),
  force("FR", "air_force", "French Air and Space Force", "CTM FAF", Operator.FAF, "A332 A400 E3CF MIR2"),
  force("FR", "navy", "French Navy", "FNY", Operator.OTHER, "ATLA"),
  force("DE", "air_force", "German Air Force", "GAF", Operator.GAF, "A400 EUFI TOR"),
  force("DE", "navy", "German Navy", "GNY"),
  force("DE", "army", "German Army", "GAM"),
  force("CA", "air_force", "Royal Canadian Air Force", "CFC", Operator.RCAF, "C17 C30J"),
  force("AU", "air_force", "Royal Australian Air Force", "ASY", Operator.RAAF, "A332 C17 C30J E737 P8 PC21"),
  // NATO's early-warning aircraft are registered in Luxembourg, and its shared tankers in the Netherlands.
  force("LU", "", "NATO", "NATO", Operator.NATO, "E3TF"),
  force("NL", "", "NATO", "MMF", Operator.NATO),
  force("NL", "air_force", "Royal Netherlands Air Force", "NAF"),
  force("BE", "air_force", "Belgian Air Force", "BAF"),
  force("IT", "air_force", "Italian Air Force", "IAM"),
  force("ES", "air_force", "Spanish Air and Space Force", "AME"),
  force("PT", "air_force", "Portuguese Air Force", "AFP"),
  force("PL", "air_force", "Polish Air Force", "PLF"),
  force("CZ", "air_force", "Czech Air Force", "CEF"),
  force("HU", "air_force", "Hungarian Air Force", "HUF"),
  force("RO", "air_force", "Romanian Air Force", "ROF"),
  force("GR", "air_force", "Hellenic Air Force", "HAF"),
  force("TR", "air_force", "Turkish Air Force", "TUAF"),
  force("SE", "", "Swedish Armed Forces", "SVF"),
  force("DK", "air_force", "Royal Danish Air Force", "DAF"),
  force("NO", "air_force", "Royal Norwegian Air Force", "NOW"),
  force("CH", "air_force", "Swiss Air Force", "SUI"),
  force("RU", "air_force", "Russian Aerospace Forces", "RFF"),
  force("IL", "air_force", "Israeli Air Force", "IAF"),
  force("SA", "air_force", "Royal Saudi Air Force", "RSF"),
  force("OM", "air_force", "Royal Air Force of Oman", "MJN"),
  force("IN", "air_force", "Indian Air Force", "IFC"),
  force("BR", "air_force", "Brazilian Air Force", "FAB BRS"),
];

/** The address must be of the force's own country, as civil aircraft elsewhere can use the same letters. */
export function forceByCallsign(callsign: string, country: string): Force | undefined {
  const prefix = /^([A-Z]{3,4})\d/.exec(callsign)?.[1];
  return prefix ? FORCES.find((force) => force.country === country && force.prefixes.includes(prefix)) : undefined;
}

/** Space agencies and contractors fly some of these types too, on civil addresses. NATO has no block of its own. */
export function forceByDesignator(designator: string, country: string, isMilitaryAddress: boolean): Force | undefined {
  const force = FORCES.find((force) => force.country === country && force.designators.includes(designator));
  return isMilitaryAddress || force?.operator === Operator.NATO ? force : undefined;
}
