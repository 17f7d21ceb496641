import type { Cable } from "../../providers/submarine-cable-map/index.js";

const MAX_NAME_WORDS = 12;
const BEFORE_A_SHIP = ["CABLESHIP", "SHIP", "VESSEL", "V", "BY"];
const AFTER_A_CABLE = /^(?:SUBMARINE |SUBSEA |UNDERSEA )?CABLE(?! (?:BUOY|SHIP|OPERATIONS))\b/;

function wordsOf(text: string): string[] {
  return (
    text
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toUpperCase()
      .match(/[A-Z0-9]+/g) ?? []
  );
}

/** Finds the cables that a text names. Spelling is compared without spaces and hyphens, so SEA-ME-WE 5 is SeaMeWe-5. */
export function cableFinder(cables: readonly Cable[]): (text: string) => Set<Cable> {
  const byName = new Map<string, Cable>();
  for (const cable of cables) {
    // "Asia Direct Cable (ADC)" and "Havfrue/AEC-2" each have two aliases.
    for (const alias of [cable.name, ...cable.name.split(/[()/]/)]) {
      const name = wordsOf(alias).join("");
      if (name.length >= 3 && /[A-Z]/.test(name) && (alias === cable.name || !byName.has(name)))
        byName.set(name, cable);
    }
  }

  return (text) => {
    const words = wordsOf(text);
    const named = new Set<Cable>();
    for (let start = 0; start < words.length; start++) {
      let end = Math.min(start + MAX_NAME_WORDS, words.length);
      while (end > start && !byName.has(words.slice(start, end).join(""))) end--;
      const cable = byName.get(words.slice(start, end).join(""));
      if (!cable) continue;
      if (meansCable(words, start, end)) named.add(cable);
      start = end - 1;
    }
    return named;
  };
}

/** Some cables have ordinary names (Yellow, Safe), which count only next to the word CABLE and not as a ship's name. */
function meansCable(words: readonly string[], start: number, end: number): boolean {
  const name = words.slice(start, end).join(" ");
  const before = words[start - 1] ?? "";
  if (BEFORE_A_SHIP.includes(before) || (before === "CABLE" && BEFORE_A_SHIP.includes(words[start - 2] ?? "")))
    return false;
  const isDistinct = /\bCABLE\b/.test(name) || (/\d/.test(name) && name.length >= 5) || end - start >= 4;
  return isDistinct || before === "CABLE" || AFTER_A_CABLE.test(words.slice(end, end + 3).join(" "));
}
