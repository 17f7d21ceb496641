import {
  NavigationalWarning_Category as Category,
  NavigationalWarning_Severity as Severity,
} from "../../gen/worldmon/maritime/v1/maritime_pb.js";

type Rule = readonly [category: Category, severity: Severity, phrases: RegExp];

/** Whole words only, so that MINING and MARINE are not mines. */
const anyOf = (...phrases: string[]): RegExp => new RegExp(String.raw`\b(?:${phrases.join("|")})\b`);

/** The names of ships and lights say nothing of the hazard: M/V OCEAN PIRATE, MINE HEAD LIGHT. */
const NAMES = [
  /\b(?:[MFRS]\/V|CABLESHIP|TUG)(?: [A-Z\d'-]+){1,4}?(?=,| (?:IN|ALONG|WITHIN|AND|TOWING|SANK)\b)/g,
  /^(?:[A-Z'-]+ ){1,4}(?=LIGHT(?:HOUSE)?,? (?:IN )?\d)/g,
];
/** What happened to a ship may stand where its name would. */
const INCIDENT = anyOf(
  "HIJACKED",
  "ATTACKED",
  "BOARDED",
  "FIRED",
  "STRUCK",
  "HIT",
  "SEIZED",
  "FIRE",
  "ADRIFT",
  "AGROUND",
  "SINKING",
  "FLOODING",
  "CAPSIZED",
  "DISABLED",
  "OVERDUE",
  "UNREPORTED",
  "MISSING",
  "DISTRESS",
  "TAKING",
);

// The first that fits decides.
// biome-ignore format: a rule reads best as a run of phrases
const RULES: readonly Rule[] = [
  [Category.MILITARY, Severity.MODERATE, anyOf("(?:MINE|PIRACY) (?:[A-Z]+ )?(?:EXERCISES?|DRILLS?)")],
  [Category.MINES, Severity.SEVERE, anyOf("MINES?", "MINEFIELDS?", "MINED")],
  [Category.SECURITY, Severity.SEVERE, anyOf("PIRA(?:CY|TES?)", "HIJACK(?:ED|ING)", "ATTACK(?:S|ED)?", "ARMED ROBBERY",
    "FIRED UPON", "BOARDED", "SEIZED", "(?:STRUCK|HIT) BY (?:[A-Z]+ ){0,2}(?:MISSILE|PROJECTILE|DRONE|UAV|USV)S?",
    "HOSTILITIES", "HOSTILE", "BLOCKADE", "WAR (?:RISK|ZONE)", "(?:MILITARY|COMBAT) (?:ACTIONS?|STRIKES?)")],
  [Category.NATURAL_HAZARD, Severity.SEVERE, anyOf("TSUNAMI (?:WARNING|THREAT|WAVES?)(?! BUOY)")],
  [Category.RESTRICTION, Severity.SEVERE, /\bPORT(?:S|\(S\))? (?:IS |ARE )?CLOSED\b(?!:? NONE)/],
  [Category.MINES, Severity.MODERATE, anyOf("UNEXPLODED", "ORDNANCE", "EXPLOSIVES?")],
  [Category.INTERFERENCE, Severity.MODERATE, anyOf("(?:GPS|GNSS)(?: SIGNALS?)? (?:INTERFERENCE|UNRELIABLE)",
    "AIS INTERFERENCE", "JAMMING", "SPOOFING")],
  [Category.DISTRESS, Severity.MODERATE, anyOf("OVERBOARD", "DISTRESS (?:SIGNAL|ALERT|CALL)", "IN DISTRESS", "ON FIRE",
    "SINKING", "TAKING ON WATER", "CAPSIZED", "UNREPORTED", "OVERDUE", "(?:PERSONS?|PEOPLE|CREW) (?:REMAIN )?MISSING",
    "ASSIST IF POSSIBLE", "(?:NEED OF|REQUESTING|REQUIRES) ASSISTANCE")],
  [Category.SPACE, Severity.MODERATE, anyOf("ROCKET LAUNCH(?:ING)?", "SPACE (?:DEBRIS|LAUNCH)")],
  [Category.MILITARY, Severity.MODERATE, anyOf("MISSILES?", "GUNNERY", "FIRING", "LIVE FIRE", "BOMBING",
    "(?:HAZARDOUS|NAVAL|MILITARY) (?:OPERATIONS?|EXERCISES?)")],
  [Category.NATURAL_HAZARD, Severity.MODERATE, anyOf("ICEBERGS?", "ICE CONTROL", "VOLCAN(?:O|IC)", "ERUPTION",
    "DISCOLORED WATER")],
  [Category.RESTRICTION, Severity.MODERATE, anyOf("(?:NAVIGATION|ENTRY) (?:IS )?PROHIBITED", "EXCLUSION ZONE",
    "CLOSED TO (?:ALL )?(?:NAVIGATION|TRAFFIC)", "OPEN WITH RESTRICTIONS(?!: NONE)")],
  [Category.WORKS, Severity.MINOR, anyOf("DRILLING", "DREDGING", "RIG (?:MOVE|LIST)", "SEISMIC SURVEY", "CONSTRUCTION",
    "(?:CABLE|SURVEY|UNDERWATER|PIPELINE|MINING|SALVAGE|TOWING|DIVING|SEISMIC|RESEARCH|SCIENTIFIC) OPERATIONS?")],
  [Category.ADRIFT, Severity.MODERATE, /\b(?:DERELICT|[MFS]\/V|VESSEL|BARGE|TANKER|CONTAINERS?)\b.{0,60}\bADRIFT\b/],
  [Category.ADRIFT, Severity.MINOR, anyOf("ADRIFT", "DRIFTING")],
  [Category.OBSTRUCTION, Severity.MINOR, anyOf("WRECKS?(?! BUOY)", "SANK", "SUNK(?:EN)?", "AGROUND", "DERELICT", "OBSTRUCTIONS?",
    "DEPTHS? (?:REPORTED|LESS)", "LEAST DEPTH", "(?:SHOAL|REEF|ISLET)S? (?:REPORTED|IN)", "FOUL GROUND",
    "(?:FISH|SEA) FARMS?", "WELLHEADS?", "TIDE GAUGE", "SUBMERGED OBJECT", "(?:PLATFORM|STRUCTURE) ESTABLISHED",
    "(?:SCIENTIFIC|BOTTOM|SUBSURFACE) MOORINGS?")],
  [Category.RESTRICTION, Severity.MINOR, anyOf("PROHIBITED", "AREA TO BE AVOIDED", "RESTRICTED AREA", "INSTRUCTIONS FOR ENTRY")],
  [Category.AID_TO_NAVIGATION, Severity.MINOR, anyOf("LIGHTS?", "LIGHTHOUSE", "UNLIT", "B(?:UO|OU)YS?", "RACON", "BEACONS?",
    "FOG SIGNAL", "AIDS? TO NAVIGATION", "NAVIGATIONAL AIDS?")],
  [Category.COMMUNICATIONS, Severity.MINOR, anyOf("NAVTEX", "RADIO", "OFF AIR", "COMMUNICATIONS?", "DSC", "[MH]F", "INMARSAT")],
];

/** Takes a warning's text after its place lines. */
export function classifyWarning(subject: string): { category: Category; severity: Severity } {
  const text = NAMES.reduce(
    (rest, names) => rest.replace(names, (name) => (INCIDENT.test(name) ? name : name.includes("/") ? "VESSEL" : "")),
    subject,
  );
  const [category, severity] = RULES.find(([, , phrases]) => phrases.test(text)) ?? [];
  return { category: category ?? Category.OTHER, severity: severity ?? Severity.SEVERITY_UNSPECIFIED };
}
