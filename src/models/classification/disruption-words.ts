// Closed routes and labour strikes, which no one word shows. Texts are lower-case words, with " . " between clauses.

const ROUTE =
  "(?:straits?|canals?|waterways?|shipping(?: lanes?| routes?)?|sea lanes?|(?:sea)?ports?|harbou?rs?|terminals?|airports?|railways?|rail lines?|border crossings?|hormuz|suez|bosp(?:h)?orus|dardanelles|bab [ae]l mandeb)";
const CLOSES =
  "(?:clos(?:es?|ed|ing|ures?)(?! to| call| in\\b)|shut(?:s|ting|down)?|block(?:s|ed|ing|ade[sd]?|age)?|halt(?:s|ed|ing)?|suspend(?:s|ed|ing)?|seal(?:s|ed) off|paralys(?:es|ed)|paralyz(?:es|ed))";
const IS_CLOSED =
  "(?:closed|closes|closures?|shuts?|shutdown|blocked|blockaded?|blockage|halted|suspended|impassable|paraly[sz]ed|standstill)";
/** A court that blocks a port's sale has not blocked the port. */
const BUSINESS = "(?:deal|sale|bid|takeover|merger|contract|plans?|project|expansion|funding|fees?|stocks?|shares)";
const CLOSURE = new RegExp(
  `\\b(?:${CLOSES} (?:\\w+ ){0,3}?${ROUTE}|${ROUTE} (?:\\w+ ){0,3}?${IS_CLOSED})\\b(?! (?:\\w+ )?${BUSINESS}\\b)`,
  "g",
);

const WORKERS =
  "(?:(?<!european |african |aid |rescue |health )(?:unions?|workers?|staff)|(?:dock|port|auto|steel|rail)workers?|dockers?|longshore(?:men)?|stevedores?|seafarers|truckers|hauliers|drivers|pilots|cabin crew|controllers|handlers|miners|teachers|lecturers|doctors|nurses|employees)";
const TRADE =
  "(?:docks?|ports?|rail|train|tube|metro|bus|transport|transit|airlines?|airways|airport|indefinite|postal|labou?r|wildcat|national|nationwide|hunger|pay|\\w+ (?:hour|day))";
const STRIKE = "strik(?:es?|ing)";
const LABOUR = new RegExp(
  `\\b(?:${[
    `${WORKERS} (?:\\w+ ){0,4}?(?:${STRIKE}(?! (?:\\w+ ){0,2}(?:deal|agreement))|walks? (?:out|off)|down tools)`,
    `${TRADE} strikes?`,
    `striking (?:\\w+ )?${WORKERS}`,
    `strikes? (?:by|of) (?:\\w+ ){0,3}?${WORKERS}`,
    "strikes? (?:action|ballot|vote|notice|called off|over (?:pay|wages?|pensions?|jobs?|conditions))",
    "strike (?:enters|averted)",
    `${WORKERS} (?:\\w+ ){0,8}?(?:planned|threatens?|begins?|ends?|vote to|voted to) strike(?! on| against)`,
    "industrial action|work stoppages?|picket lines?|labou?r disputes?",
  ].join("|")})\\b`,
  "g",
);
/** Either an army or a union can do this, so it is labour only with no word before it to say whose strikes they are. */
const STOPS_SERVICES =
  /(?:^ ?|(?<=\. )|\b(?:new|fresh|more|as) )strikes? (?:to )?(?:hits?|disrupts?|halts?|grounds?|cripples?|shuts?|closes?|cancels?|paraly[sz]es?) (?:\w+ ){0,2}?(?:airports|ports|flights|airlines?|trains|rail\w*|ferries|travel|transport|services)\b/g;
const ARMED =
  /\b(?:air ?strikes?|air raids?|missiles?|drones?|rockets?|bomb\w*|shelling|military|army|warplanes|militants?|rebels?|retaliat\w+|kill\w*|dead|wound\w*|injur\w+|lightning|birds?)\b/;
const DENIED = /\b(?:no|not|never) (?:\w+ ){0,2}$/;

function phrasesIn(text: string, pattern: RegExp): string[] {
  const stated = [...text.matchAll(pattern)].filter(
    ({ 0: phrase, index }) => !/\b(?:not|never)\b/.test(phrase) && !DENIED.test(text.slice(0, index)),
  );
  return [...new Set(stated.map(([phrase]) => phrase.trim()))];
}

/** The phrases that say that a strait, canal, port or other route is closed. */
export function closuresIn(text: string): string[] {
  return phrasesIn(text, CLOSURE);
}

/** The phrases that describe a labour strike. Beside a weapon or a casualty there are none. */
export function labourStrikesIn(text: string): string[] {
  return ARMED.test(text) ? [] : [...phrasesIn(text, LABOUR), ...phrasesIn(text, STOPS_SERVICES)];
}
