import { grouped, round } from "../../base/numbers.js";
import { attacksIn } from "./attack-words.js";
import { deathTollIn } from "./death-toll.js";
import { closuresIn, labourStrikesIn } from "./disruption-words.js";
import { withoutHistory } from "./history-words.js";
import { withoutOtherSenses } from "./other-senses.js";

/** In the order that settles a tie. Each word also matches with a regular ending. */
const WORDS = {
  terrorism: "terrorist|terrorism|terror attack|suicide bomb|suicide bomber|car bomb|roadside bomb|jihadist|hostage",
  armed_conflict:
    "airstrike|air strike|drone strike|missile strike|missile attack|shelling|shelled|artillery|invasion|invade|gunfire|fighting|front line|rebel|insurgent|militia|bombardment|ceasefire|civil war|troops attack",
  cyber: "cyberattack|cyber attack|cyber|ransomware|malware|hack|hacker|ddos|phishing|data breach|botnet|zero day",
  natural_disaster:
    "earthquake|quake|tsunami|hurricane|typhoon|cyclone|tornado|flood|wildfire|eruption|volcano|landslide|avalanche|drought|heatwave|storm",
  health: "outbreak|epidemic|pandemic|cholera|ebola|measles|virus|quarantine|infection",
  civil_unrest:
    "protest|protester|protestor|riot|demonstration|demonstrator|unrest|tear gas|curfew|general strike|on strike|workers strike|walkout|looting|uprising",
  military_activity:
    "military exercise|drill|missile test|nuclear test|warship|fighter jet|troop|mobilisation|mobilization|airspace|aircraft carrier|naval blockade",
  humanitarian: "refugee|famine|displaced|starvation|malnutrition|humanitarian|aid convoy",
  accident: "crash|collision|collide|derail|derailment|explosion|blast|capsize|sank|spill|fire|ran aground",
  infrastructure:
    "blackout|outage|power cut|power grid|pipeline|undersea cable|submarine cable|internet shutdown|bridge collapse",
  political:
    "election|coup|parliament|impeach|impeachment|resign|referendum|sanction|treaty|summit|ambassador|martial law",
  economic: "inflation|recession|interest rate|tariff|stock market|currency|bankruptcy|bank run|layoff|trade war|debt",
  crime:
    "murder|shooting|robbery|kidnap|kidnapped|kidnapping|cartel|gang|fraud|smuggling|trafficking|stabbing|stabbed|homicide|manslaughter|rape|burglary|theft|bribery|money laundering",
} as const;

/** Words that tell a text's subject but no event. They decide only when none of WORDS is found. */
const HINTS = {
  terrorism: "bomb threat|terror",
  armed_conflict: "war crime|truce|peace talks|militant",
  military_activity: "missile|air force|air defen[cs]e|nuclear weapon",
  health: "bird flu|influenza|mpox|covid|dengue|malaria|polio|listeria|salmonella|e coli|vaccine|vaccination",
  crime:
    "arrest|charged (?:with|in|over|after)|sentenced|(?:pleads?|pleaded|found) (?:not )?guilty|convicted|jailed|indicted|shot dead|shots? by|gunman|sexual assault|sexual abuse|stolen|cocaine",
  economic:
    "economy|economic (?:growth|crisis|recovery)|gdp|imf|central bank|rate cut|unemployment|exports|imports|trade (?:deal|talks|deficit)",
  political:
    "senate|lawmakers|mps|parliamentary|electoral|voters|ballot|presidential|constitutional amendment|opposition (?:leader|party)|ruling party|democrats|republicans|legislature|bilateral|diplomatic|diplomacy|foreign minister|prime minister",
} as const;

export const CLASSES = [...(Object.keys(WORDS) as (keyof typeof WORDS)[]), "other"] as const;
export const SEVERITIES = ["low", "medium", "high", "critical"] as const;

export interface EventClassification {
  classification: (typeof CLASSES)[number];
  severity: (typeof SEVERITIES)[number] | "unknown";
  confidence: number;
  reasoning: string;
}

const VIOLENT: readonly string[] = ["terrorism", "armed_conflict"];
const SEVERITY_WORDS: readonly [(typeof SEVERITIES)[number], string][] = [
  ["critical", "invasion|genocide|nuclear strike|chemical attack|declares war|famine|pandemic"],
  ["high", "massacre|coup|martial law|state of emergency|nationwide|tsunami|mass casualties"],
  ["medium", "killed|dead|death|injured|wounded|explosion|evacuate|evacuation|closed|destroyed|riot|outage|blackout"],
];
const CONTEXT_WEIGHT = 0.5;
const HINT_WEIGHT = 0.5;

/** Lower-case words and numbers, with a full stop wherever a clause ends. */
function normalise(text: string): string {
  const clauses = text
    .toLowerCase()
    .replace(/(?<=\d),(?=\d{3})/g, "")
    .replace(/[,;:!?]|(?<!\d)\.|\.(?!\d)/g, " . ");
  return clauses.replace(/[^\p{L}\d.]+/gu, " ");
}

/** The distinct whole words found, apart from those that follow a denial: "no tsunami". */
function wordsIn(text: string, words: string): string[] {
  const pattern = new RegExp(`(?<!\\b(?:no|not|without|nobody) (?:[a-z]+ )?)\\b(${words})(?:s|es|d|ed|ing)?\\b`, "g");
  return [...new Set(Array.from(text.matchAll(pattern), ([, word = ""]) => word))];
}

function keywordSeverity(
  text: string,
  classification: string,
): { severity: EventClassification["severity"]; cause: string } {
  const deaths = deathTollIn(text);
  const byToll = deaths >= 100 ? 3 : deaths >= 10 ? 2 : deaths >= 1 ? 1 : 0;
  const candidates = [
    { rank: byToll, cause: deaths > 0 ? `a toll of about ${grouped(deaths)}` : "no word of harm" },
    ...SEVERITY_WORDS.flatMap(([severity, words]) =>
      wordsIn(text, words).map((word) => ({ rank: SEVERITIES.indexOf(severity), cause: `"${word}"` })),
    ),
    ...[...closuresIn(text), ...labourStrikesIn(text)].map((phrase) => ({ rank: 1, cause: `"${phrase}"` })),
    { rank: VIOLENT.includes(classification) ? 1 : 0, cause: "its class" },
  ];
  const { rank, cause } = candidates.reduce((worst, next) => (next.rank > worst.rank ? next : worst));
  // No keyword matched. The text may be in another language, so low severity cannot be assumed.
  if (rank === 0 && classification === "other") return { severity: "unknown", cause };
  return { severity: SEVERITIES[rank] ?? "low", cause };
}

interface Match {
  classification: EventClassification["classification"];
  found: string[];
  points: number;
}

/** Beside a word of these classes, "strikes" and "attacks" are not those of an army. */
const OTHER_ATTACKERS = [WORDS.terrorism, WORDS.cyber, WORDS.natural_disaster, WORDS.economic].join("|");

function classWordsIn(text: string, words: string): string[] {
  const found = wordsIn(withoutOtherSenses(text), words);
  return [...found, ...classPhrasesIn(text, words).filter((phrase) => !found.some((word) => phrase.includes(word)))];
}

function classPhrasesIn(text: string, words: string): string[] {
  if (words === WORDS.civil_unrest) return labourStrikesIn(text);
  // A closure counts once, so that a cause that is named, such as a storm or a strike, wins the tie.
  if (words === WORDS.infrastructure) return closuresIn(text).slice(0, 1);
  if (words !== WORDS.armed_conflict) return [];
  return wordsIn(text, OTHER_ATTACKERS).length + labourStrikesIn(text).length > 0 ? [] : attacksIn(text);
}

/** The best first. */
function matchesIn(text: string, background: string): Match[] {
  return (Object.entries(WORDS) as [EventClassification["classification"], string][])
    .map(([classification, words]) => {
      const direct = classWordsIn(text, words);
      const indirect = classWordsIn(background, words).filter((word) => !direct.includes(word));
      return {
        classification,
        found: [...direct, ...indirect],
        points: direct.length + indirect.length * CONTEXT_WEIGHT,
      };
    })
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points);
}

/** In the order that settles a tie. Hints count once for a class, however many there are. */
function hintsIn(text: string): Match[] {
  return (Object.entries(HINTS) as [EventClassification["classification"], string][])
    .map(([classification, words]) => ({ classification, found: wordsIn(text, words), points: HINT_WEIGHT }))
    .filter(({ found }) => found.length > 0);
}

/** Without `thisYear`, no year is taken for history. */
export function classifyByKeywords(description: string, context: string, thisYear = 0): EventClassification {
  const [whole, background] = [normalise(description), normalise(context)];
  const news = withoutHistory(whole, thisYear);
  const text = news ?? whole;
  const isHistory =
    news !== undefined && matchesIn(news, "").length === 0 && keywordSeverity(news, "other").severity === "unknown";
  const matches = matchesIn(isHistory ? whole : text, background);
  const [best, second] = matches.length > 0 ? matches : hintsIn(text);
  const classification = best?.classification ?? "other";
  const { severity, cause } = isHistory
    ? { severity: "low" as const, cause: "its being about the past" }
    : keywordSeverity(text, matches[0]?.classification ?? "other");
  const lead = (best?.points ?? 0) - (second?.points ?? 0);
  const matched = best ? `Keywords: ${best.found.join(", ")}.` : "No known English keyword was found.";
  return {
    classification,
    severity,
    confidence: best ? round(Math.min(0.2 + 0.2 * lead, 0.6), 2) : 0,
    reasoning: severity === "unknown" ? matched : `${matched} Severity follows from ${cause}.`,
  };
}
