// Keywords in a sense that is not their class's. Texts are lower-case words, with " . " between clauses.

const OTHER_SENSES = new RegExp(
  `\\b(?:${[
    "(?<=\\b(?:under|draws?|drew|opens?|opened|opening|live|friendly|exchanges?|exchanged|to) )fire",
    "fired|firing|blasted|stormed|storming|drilling|drilled",
    // The verb, as in "mayor blasts critics".
    "(?:blasts|storms|floods)(?= (?:his|her|their|its|out|off|critics|rivals?)\\b)",
    "(?<=\\b(?:had|have|having) a )blast|(?<=\\b(?:by|perfect|political|media) )storm",
    "flood(?:ed)?(?= (?:of|with) (?!water))|landslide(?= (?:win|victory|defeat|election))",
    "crash(?= (?:course|diet|out))|(?<=\\b(?:market|stocks?|shares|prices?) )crash(?:es|ed)?",
    "cyber(?= monday)|(?<=\\b(?:life|travel|kitchen|beauty) )hacks?|(?<=\\bbrand )ambassadors?",
  ].join("|")})\\b`,
  "g",
);

/** "Fighting" is combat as a noun ("heavy fighting", "fighting erupts"), and seldom as a verb ("fighting cancer"). */
const FIGHTING_AS_VERB =
  /(?<!\b(?:heavy|fierce|intense|deadly|renewed|fresh|border|amid|flees?|fleeing|the|in|troops|forces|soldiers) )\bfighting (?!\.|$|(?:in|near|between|around|across|erupt|rag|intensif|resum|continu|kill|spread|escalat|break|broke|flar|displac)(?:e?s|e?d|e|ies|ied)?\b)/g;

/** The text without those words. Each leaves a mark, so that its neighbours do not join into a phrase. */
export function withoutOtherSenses(text: string): string {
  return text
    .replace(/\bcease fire/g, "ceasefire")
    .replace(OTHER_SENSES, "_")
    .replace(FIGHTING_AS_VERB, "_ ");
}
