// Separates references to past events from current news. Texts are lower-case words, with " . " between clauses.

const SPAN = "(?:years?|decades?|century|centuries)";
const EVENT =
  "(?:invasion|coup|massacre|genocide|famine|pandemic|war|earthquake|quake|tsunami|floods?|hurricane|attacks?|bombings?|riots?|uprising|disaster|crash|explosion|outbreak)";
/** Headlines report news in the present tense. */
const NEWS =
  "\\b(?:kills|kill|injures|hits|strikes|erupts?|explodes|launches|invades|declares|leaves|rises|returns|continues|rages|grips|spreads|new|fresh|again|now)\\b(?! (?:york|zealand|orleans|delhi|book|film|documentary|museum|study))";
const IS_NEWS = new RegExp(NEWS);

/** Put in place of a year that is past, so that the patterns need no clock. */
const [PAST, DISTANT] = ["PAST", "DISTANT"];
const YEAR = `(?:${PAST}|${DISTANT})`;
const FIGURE = "(?:1[6-9]|20)\\d\\d\\b";
/** Where four digits are a year, and not a count. */
const YEAR_IN_TEXT = new RegExp(
  [
    `(?<=\\b(?:in|since) )${FIGURE}`,
    `(?<=(?<!toll )\\b(?:of|in (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*) )${FIGURE}(?= \\.| ?$)`,
    `(?<=\\bthe )${FIGURE}(?= (?!dead|killed)[a-z]+ ${EVENT}\\b)`,
    `\\b${FIGURE}(?= ${EVENT}\\b)`,
  ].join("|"),
  "g",
);

/** A clause that marks the whole text as a retrospective: "Flashback: ...", "..., ten years on". */
const HEADING = new RegExp(
  `^(?:flashback|throwback|retrospective|looking back|a look back|(?:on )?this (?:day|week)(?: in \\w+)?|today in history|history|from the archives?|archives?|in ${DISTANT}|(?:\\w+ ){1,3}${SPAN} (?:on|ago|later)(?: today)?)$`,
);
/** The words that follow these refer to the past. */
const LEAD = new RegExp(
  `\\b(?:${SPAN} (?:after|since|on from)|(?:anniversary|centenary|history|legacy|memories) of|lessons (?:of|from)|remember(?:s|ing)?|commemorat(?:es?|ing)|revisit(?:s|ing)|recall(?:s|ing)?(?= the)|flashback|look(?:s|ing)? back|(?:documentary|film|book|exhibition) (?:about|on)|(?<!\\bin )${YEAR}(?= (?:[a-z]+ )?${EVENT}\\b))\\b.*?(?=${NEWS}|$)`,
  "g",
);
/** A comparison, after which the news continues: "the worst quake since 1999 killed 300". */
const SINCE = new RegExp(`\\bsince (?:the )?${YEAR}(?: (?:[a-z]+ )?${EVENT}\\b)?`, "g");
/** A clause with one of these refers to the past, unless it also matches NEWS. */
const DATED = new RegExp(
  `\\b(?:${SPAN} (?:ago|later|on$)|anniversary(?! of)|remembered|commemorated|on this day|(?:in|of) (?:[a-z]+ )?${DISTANT}|world war (?:i|ii|one|two)|(?:first|second) world war|wwii)\\b`,
);
/** A death at a commemoration is news, so the occasion is a clause of its own. */
const CLAUSE_END = / \. | (?:as|but|while|amid) | (?:at|on|during|before)(?= (?:\w+ ){0,3}anniversary)/;

/** Removes references to the past. Undefined when there are none. */
export function withoutHistory(text: string, thisYear: number): string | undefined {
  const marked = text.replace(YEAR_IN_TEXT, (year) => {
    const age = thisYear - Number(year);
    return age >= 10 ? DISTANT : age >= 2 ? PAST : year;
  });
  const clauses = marked.split(CLAUSE_END).map((clause) => clause.trim());
  const looksBack = clauses.some((clause) => HEADING.test(clause));
  const kept = clauses.map((clause) => {
    const rest = clause.replace(SINCE, "").replace(LEAD, "");
    return (looksBack || DATED.test(rest)) && !IS_NEWS.test(rest) ? "" : rest;
  });
  return kept.some((clause, index) => clause !== clauses[index]) ? kept.join(" . ").toLowerCase() : undefined;
}
