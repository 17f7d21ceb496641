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
  const found = clauses.flatMap((clause) =>
    [...clause.matchAll(attack())].filter(({ index }) => !/\b(?:no|not) (?:\w+ )?$/.test(clause.slice(0, index))),
  );
  return [...new Set(found.map(([phrase]) => phrase))];
}
