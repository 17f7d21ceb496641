// "Strike" and "attack" have many senses, so they count as armed conflict only in these phrases.

import { lazy } from "../../base/lazy.js";
import { allCountries } from "../../reference/countries.js";

const FORCES = "forces|army|military|navy|troops|jets|warplanes|drones?|missiles?|rockets|militants|gunmen";
const TARGETS = "targets|positions|bases?|airbase|airfield|capital|city|town|village|port|(?:nuclear|military) \\w+";
const PHRASES = [
  "(?:launch(?:es|ed|ing)?|carr(?:y|ies|ied) out|conduct(?:s|ed)?|resum(?:es?|ed)|steps? up) (?:\\w+ ){0,3}?(?:strikes|strike(?= on| against)|attacks?|offensive|assault)",
  "strikes (?:on|against|hit|kill|target|pound)|strike (?:kills|hits|targets)",
  "(?:fir(?:es?|ed)|launch(?:es|ed)?) (?:\\w+ ){0,2}?(?:missiles?|rockets|drones|shells) (?:at|on|into|towards?|against)",
  "(?:air|drone|rocket|mortar|military|retaliatory|ground) (?:attacks?|strikes?|raids?|offensive|assault)",
  `(?:${FORCES}) (?:strikes?|struck|attack(?:s|ed)?|hits?|bomb(?:s|ed)?|shells?|pounds?|clash(?:es)?)`,
  "declar(?:es|ed) war|exchanged? fire|exchanges fire",
].join("|");

/** Armed only beside a casualty: "nine killed in overnight strike", "deadly Russian attack". */
const DEADLY_PHRASES =
  /\b(?:(?:in|after|by|from|deadly) (?:\w+ ){0,2}?strikes?(?= (?:on|in|near|at|across)\b| ?$)|\w{3,}(?:ian|eli) (?:strikes?|attacks?))\b/g;
const CASUALTY = /\b(?:kill(?:s|ed|ing)?|dead|deadly|death toll|wound(?:s|ed))\b/;
const NOT_A_WEAPON = /\b(?:cars?|trucks?|bus|trains?|vehicles?|birds?|general|protest\w*|police|knife|pedestrians?)\b/;

/** Words that suggest another sense: a labour strike, striking a deal, a verbal attack or an animal attack. */
const OTHER_SENSE =
  /\b(?:(?<!european |african )unions?|workers?|staff|teachers|doctors|nurses|drivers|pilots|rail|pay|wages?|pensions?|hunger|lightning|sharks?|bears?|dogs?|heart|charm|verbal|scathing|critics|rivals?|speech|media|senator|reforms?|tax|policy|decision|ruling|remarks|nationwide|travel|(?:strikes?|struck) (?:\w+ ){0,2}(?:deal|agreement|accord|balance|chord|tone|gold|oil$)|strikes? down|on (?:mon|tues|wednes|thurs|fri|satur|sun)day(?= (?:will|to)))\b/;

const attack = lazy(() => {
  const names = allCountries().map(({ name }) => name.toLowerCase().replace(/[^\p{L}]+/gu, " "));
  const country = `(?:${names.join("|")}|us|uk|gaza|country \\w+)`;
  const verb = "(?:strikes|struck|attacks|attacked|bombs|bombed|shells|pounds)";
  return new RegExp(
    `\\b(?:${PHRASES}|${country} ${verb} (?:\\w+ ){0,2}?(?:${country}|${TARGETS})|${country} (?:attacks|bombs|shells) \\w+)\\b`,
    "g",
  );
});

/** The phrases that describe an armed attack, in a text of lower-case words. */
export function attacksIn(text: string): string[] {
  const clauses = text.split(" . ").filter((clause) => !OTHER_SENSE.test(clause));
  const isDeadly = CASUALTY.test(text) && !NOT_A_WEAPON.test(text);
  const found = clauses.flatMap((clause) => {
    const plain = [...clause.matchAll(attack())];
    const phrases = plain.length === 0 && isDeadly ? [...clause.matchAll(DEADLY_PHRASES)] : plain;
    return phrases.filter(({ index }) => !/\b(?:no|not) (?:\w+ )?$/.test(clause.slice(0, index)));
  });
  return [...new Set(found.map(([phrase]) => phrase))];
}
