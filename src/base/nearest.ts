import { closest, distance } from "fastest-levenshtein";

const LONGEST_NAME = 80;

/** The known name that a misspelt one is closest to, however far that is. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  // Edit distance alone favours short names over the long one that was abbreviated.
  const containing = known.filter((candidate) => candidate.includes(name));
  return known.length === 0
    ? undefined
    : closest(name.slice(0, LONGEST_NAME), containing.length > 0 ? containing : known);
}

const plain = (name: string): string => name.toLowerCase().replace(/[-_.]/g, "");
const letters = (name: string): string => [...name].sort().join("");

/** One slip of the keyboard, two letters swapped, or the start of the name. `max_x` is no slip for `min_x`. */
function isSlipFor(given: string, known: string): boolean {
  if (given.length >= 3 && known.startsWith(given)) return true;
  const edits = distance(given, known);
  return edits === 0 || (edits === 1 && known.length > 3) || (edits === 2 && letters(given) === letters(known));
}

/** A sentence to follow "there is no such name": the name that was clearly meant, or else all that exist. */
export function hintFor(
  name: string,
  known: readonly string[],
  otherwise = `Use one of: ${known.join(", ")}.`,
): string {
  const given = plain(name.slice(0, LONGEST_NAME));
  const meant = known.filter((candidate) => isSlipFor(given, plain(candidate)));
  const editsTo = (candidate: string): number => distance(given, plain(candidate));
  const fewest = Math.min(...meant.map(editsTo));
  const best = fewest <= 1 ? meant.filter((candidate) => editsTo(candidate) === fewest) : meant;
  return best.length > 0 ? `Did you mean ${best.join(" or ")}?` : otherwise;
}
