// Maps CAMEO event codes to topics. A longer code refines a shorter one: 1831 is a kind of 183, a kind of 18.

export type Topic = "violence" | "protest" | "posture" | "positive";

export interface Meaning {
  topic: Topic;
  category: string;
  label: string;
}

const meaning = (topic: Topic) => (category: string, label: string) => ({ topic, category, label });
const violence = meaning("violence");
const positive = meaning("positive");
const protest = meaning("protest");

// Praise, military aid and plain "yield" count as cooperation in CAMEO, but are not good news, and are not listed.
const MEANINGS: ReadonlyMap<string, Meaning | undefined> = new Map([
  ["050", positive("diplomacy", "Diplomatic cooperation")],
  ["054", positive("diplomacy", "Diplomatic recognition")],
  ["055", positive("diplomacy", "Apology")],
  ["056", positive("diplomacy", "Forgiveness")],
  ["057", positive("agreement", "Agreement signed")],
  ["060", positive("cooperation", "Practical cooperation")],
  ["061", positive("cooperation", "Economic cooperation")],
  ["070", positive("aid", "Aid given")],
  ["071", positive("aid", "Economic aid")],
  ["073", positive("aid", "Humanitarian aid")],
  ["075", positive("aid", "Asylum granted")],
  ["081", positive("reform", "Restrictions eased")],
  ["083", positive("reform", "Reform conceded")],
  ["0841", positive("peace", "People released")],
  ["085", positive("peace", "Sanctions eased")],
  ["086", positive("peace", "Peacekeepers, inspectors or aid let in")],
  ["087", positive("peace", "De-escalation")],
  ["0871", positive("peace", "Ceasefire")],
  ["0874", undefined], // A retreat or surrender.
  ["14", protest("protest", "Protest")],
  ["143", protest("protest", "Strike or boycott")],
  ["145", protest("protest", "Riot")],
  ["15", meaning("posture")("posture", "Show of force")],
  ["18", violence("assault", "Assault")],
  ["181", violence("assault", "Abduction")],
  ["183", violence("explosion", "Bombing")],
  ["185", violence("assault", "Attempted assassination")],
  ["186", violence("assault", "Assassination")],
  ["19", violence("fight", "Violence")],
  ["191", violence("fight", "Blockade")],
  ["192", violence("fight", "Occupation")],
  ["193", violence("fight", "Gunfire")],
  ["194", violence("explosion", "Shelling")],
  ["195", violence("explosion", "Air strike")],
  ["196", violence("fight", "Ceasefire broken")],
  ["20", violence("mass_violence", "Mass violence")],
]);

export function meaningOf(code: string): Meaning | undefined {
  for (let length = code.length; length >= 2; length--) {
    if (MEANINGS.has(code.slice(0, length))) return MEANINGS.get(code.slice(0, length));
  }
  return undefined;
}

/** Military, rebels, insurgents, separatists, unaligned armed forces and international militant groups. */
export const ARMED_ROLES: ReadonlySet<string> = new Set(["MIL", "REB", "INS", "SEP", "UAF", "IMG"]);
