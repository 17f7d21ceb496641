// Every repetition here is bounded, so that reading takes time in proportion to the text.

/** A ship as one sentence speaks of it. */
export interface ShipMention {
  name: string;
  hullCode: string;
  hullNumber: string;
  status: "underway" | "in_port" | "";
  homePort: string;
  /** The sentence says that the ship has left or has not yet arrived. */
  isElsewhere: boolean;
  /** The sentence is only the ship and its home port, as in a group's roster. */
  isRosterEntry: boolean;
}

export interface GroupMention {
  /** Groups are named for their largest ship. */
  namesake: string;
  kind: string;
  isSubject: boolean;
}

const WORD = String.raw`(?!USS |USNS |USCGC )[\p{Lu}\d“"][\p{L}\d.'’“”"-]{0,24}`;
const NAME = `${WORD}(?:,? ${WORD}){0,5}`;
const SHIP = new RegExp(String.raw`\b((?:USS|USNS|USCGC) ${NAME}) ?\( ?(T-?)?([A-Z]{2,5})[-‐‑– ]?(\d{1,4}) ?\)`, "gu");
const SHIP_NAME = new RegExp(String.raw`\b(?:USS|USNS|USCGC) ${WORD}(?: ${WORD}){0,5}`, "gu");
const GROUP = new RegExp(
  String.raw`\b[Tt]he (?:USS )?(${WORD}(?: ${WORD}){0,3}?) ((?:Carrier|Expeditionary) Strike Group|Amphibious Ready Group|CSG|ESG|ARG)\b`,
  "gu",
);
const GROUP_KINDS: Readonly<Record<string, string>> = {
  CSG: "Carrier Strike Group",
  ESG: "Expeditionary Strike Group",
  ARG: "Amphibious Ready Group",
};

// A full stop after an initial or a short title ends no sentence.
const SENTENCE_END = /(?<=(?<!\b(?:[A-Z]|Jr|Sr|St|Ft|Mt|Lt|Sgt|Adm|Capt|Cmdr|Gen))\.[”"]?) (?=[A-Z“"])/;
const STATE_ABBREVIATION = /\b(?:Calif|Va|Wash|Fla|Conn|Ga|Miss|Md|[A-Z])\.$/;
const STATUS =
  /(?:^|,) (?:is|are|remains?) (?:now |currently |back |also )?(?:(underway|at sea|operating|transiting)|in[ -]port|pier-?side|moored)\b/;
const LIST_SEPARATOR = /^(?:,|,? and)(?: (?!is\b|are\b|was\b|were\b|while\b|but\b)[a-z-]{1,20}){0,4} $/;
const DEPARTED_OR_EXPECTED =
  /^,? (?:(?:has |had |which )?(?:left|departed) the (?:area|region)|(?:was|has been) (?:relieved|replaced)|(?:will|is (?:set|expected|scheduled) to) (?:replace|relieve|join|arrive))\b/;
const TAKEN_OVER_FROM = /\b(?:reliev(?:ed|es|ing)|replac(?:ed|es|ing))(?: (?!by\b)[a-z-]{1,20}){0,3} $/;
const HOME_PORT =
  /^,? (?:which is |is )?(?:home-?ported|based) (?:at|in) (.{3,80}?)(?:,? (?:is|are|was|has|and|with)\b|,? ?$)/;

export function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END);
}

export function shipsIn(sentence: string): ShipMention[] {
  const matches = [...sentence.matchAll(SHIP)];
  const ships: ShipMention[] = [];
  // From the end, as "A, B and C are in port" says it of all three.
  for (let index = matches.length - 1; index >= 0; index--) {
    const match = matches[index] as RegExpExecArray;
    const [whole, name = "", civilianCrew, code, number] = match;
    const before = sentence.slice(Math.max(0, match.index - 80), match.index);
    const after = sentence.slice(match.index + whole.length, matches[index + 1]?.index);
    const next = LIST_SEPARATOR.test(after) ? ships.at(-1) : undefined;
    const hullCode = `${civilianCrew ? "T-" : ""}${code}`;
    const homePort = HOME_PORT.exec(after)?.[1] ?? "";
    const status = next?.status ?? statusIn(after);
    ships.push({
      name,
      hullCode,
      hullNumber: `${hullCode}-${number}`,
      status,
      homePort: STATE_ABBREVIATION.test(homePort) ? homePort : homePort.replace(/\.$/, ""),
      isElsewhere: DEPARTED_OR_EXPECTED.test(after) || TAKEN_OVER_FROM.test(before),
      isRosterEntry: match.index === 0 && !status && (homePort !== "" || after.length <= 1),
    });
  }
  return ships.reverse();
}

/** Ships that the sentence names with no hull number that can be read. */
export function bareShipNamesIn(sentence: string): string[] {
  return Array.from(sentence.replace(SHIP, ";").matchAll(SHIP_NAME), ([name]) => name);
}

export function groupsIn(sentence: string): GroupMention[] {
  return Array.from(sentence.matchAll(GROUP), ({ 1: namesake = "", 2: kind = "", index }) => ({
    namesake,
    kind: GROUP_KINDS[kind] ?? kind,
    isSubject: index === 0,
  }));
}

/** True when the sentence lists the members of the group last spoken of. */
export function listsMembers(sentence: string): boolean {
  return /\b(?:It|[Gg]roup|CSG|ESG|ARG)\)? (?:also )?(?:includes|consists of|is (?:composed|comprised|made up) of)\b/.test(
    sentence,
  );
}

function statusIn(words: string): ShipMention["status"] {
  const match = STATUS.exec(words);
  return match ? (match[1] ? "underway" : "in_port") : "";
}
