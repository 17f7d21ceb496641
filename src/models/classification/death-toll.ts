const SMALL =
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const NUMBERS = new Map<string, number>([
  ...SMALL.split(" ").map((word, index) => [word, index + 1] as const),
  ...TENS.split(" ").map((word, index) => [word, 20 + index * 10] as const),
  ...Object.entries({ dozens: 24, scores: 40, hundreds: 200, thousands: 2000, millions: 2e6 }),
]);
const SCALES = new Map(Object.entries({ dozen: 12, hundred: 100, thousand: 1000, million: 1e6 }));

const NUMBER = `\\b(?:\\d+(?:\\.\\d+)?|${[...NUMBERS.keys(), ...SCALES.keys()].join("|")})\\b`;
const COUNT = `${NUMBER}(?: ${NUMBER}){0,3}`;
const ABOUT = "(?:(?:at least|more than|over|about|nearly|up to|some|a) ){0,2}";
/** After a number, these show that it does not count the dead. */
const OTHER = "(?:years?|months?|days?|hours?|km|miles|magnitude|injured|wounded|hurt|missing|evacuated)\\b";
const BETWEEN = `(?!${OTHER}|(?:and|no|none|nobody)\\b|${NUMBER})[a-z]+ `;
// In "Boeing 737 crash killed 2" and "in 2019 floods killed 3", the toll is the number after the verb.
const BEFORE_VERB = `(?<!\\b(?:in|since|the) )(${COUNT}) (?:${BETWEEN}){0,3}(?:killed(?! ${ABOUT}${NUMBER})|dead|died|deaths)\\b`;
const AFTER_VERB = `\\b(?:kills?|killed|killing|death toll(?: [a-z]+){1,3}?) ${ABOUT}(${COUNT})(?! ${OTHER})`;
const TOLL = new RegExp(`${BEFORE_VERB}|${AFTER_VERB}`, "g");

function numberIn(count: string): number {
  return count.split(" ").reduce((total, word) => {
    const scale = SCALES.get(word);
    if (scale) return (total || 1) * scale;
    // Words add up, as in "twenty five". Of two figures in a row, the first is something else.
    return NUMBERS.has(word) ? total + (NUMBERS.get(word) as number) : Number(word);
  }, 0);
}

/** The highest toll that a text of lower-case words states, or 0. */
export function deathTollIn(text: string): number {
  return Math.max(0, ...Array.from(text.matchAll(TOLL), ([, before, after]) => numberIn(before ?? after ?? "")));
}
