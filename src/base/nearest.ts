import { closest, distance } from "fastest-levenshtein";

const MAX_NAME_LENGTH = 80;

/** The known name that a misspelt one is closest to, however far that is. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  // Edit distance alone favours short names over the long one that was abbreviated.
  const containing = known.filter((candidate) => candidate.includes(name));
  return known.length === 0
    ? undefined
    : closest(name.slice(0, MAX_NAME_LENGTH), containing.length > 0 ? containing : known);
}

const normalize = (name: string): string => name.toLowerCase().replace(/[-_.]/g, "");
const sortedLetters = (name: string): string => [...name].sort().join("");

/** One wrong character, two swapped, or a prefix of the name. `max_x` is not a typo of `min_x`. */
function isTypoOf(given: string, known: string): boolean {
  if (given.length >= 3 && known.startsWith(given)) return true;
  const edits = distance(given, known);
  return (
    edits === 0 || (edits === 1 && known.length > 3) || (edits === 2 && sortedLetters(given) === sortedLetters(known))
  );
}

/** A sentence to follow "there is no such name": the name that was clearly meant, or else all that exist. */
export function hintFor(
  name: string,
  known: readonly string[],
  otherwise = `Use one of: ${known.join(", ")}.`,
): string {
  const given = normalize(name.slice(0, MAX_NAME_LENGTH));
  const meant = known.filter((candidate) => isTypoOf(given, normalize(candidate)));
  const editsTo = (candidate: string): number => distance(given, normalize(candidate));
  const fewest = Math.min(...meant.map(editsTo));
  const best = fewest <= 1 ? meant.filter((candidate) => editsTo(candidate) === fewest) : meant;
  return best.length > 0 ? `Did you mean ${best.join(" or ")}?` : otherwise;
}
