const NUMBER_WORDS = "ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE".split(" ");
const NAUTICAL_MILE_KM = 1.852;
/** More than this is a typing error. */
const MAX_RADIUS_KM = 2000;

const AMOUNT = String.raw`(?<![\d.,])\b(\d{1,2},\d{3}|\d{1,5}(?:\.\d{1,3})?|${NUMBER_WORDS.join("|")})`;
const UNIT = "(?:NAUTICAL )?(MILES?|NM|METERS?|KILOMETERS?|KM)";
// "OF" must lead to the position: a light's range and a requested berth are no part of the hazard.
const LEAD_IN = String.raw`(?: (?:THE |A )?(?:TRACK ?LINES?|LINE|POSITIONS?)(?: JOINING)?)?:? ?(?:[A-Z]\. )?(?:(?:TRACKLINE )?JOINING:? ?)?$`;
const RADIUS = new RegExp(`${AMOUNT} ?${UNIT} (?:RADIUS )?(?:OF|AROUND|EITHER SIDE OF)${LEAD_IN}`);
const MAX_PHRASE_LENGTH = 100;

/** The distance stated by the words before a position, as in "WITHIN FIVE MILES OF". 0 when there is none. */
export function radiusAfter(words: string): number {
  const [, amount, unit] = RADIUS.exec(words.slice(-MAX_PHRASE_LENGTH)) ?? [];
  if (!amount || !unit) return 0;
  const count = NUMBER_WORDS.indexOf(amount) + 1 || Number(amount.replace(",", ""));
  const km = count * (unit.startsWith("K") ? 1 : unit.startsWith("METER") ? 0.001 : NAUTICAL_MILE_KM);
  return km <= MAX_RADIUS_KM ? km : 0;
}
