// The words of a headline that bear out, or speak against, what GDELT coded.

/** Whole words, also with a plural or verb ending. An underscore stands for a space. */
function anyOf(words: string): RegExp {
  const choices = words.trim().split(/\s+/).join("|").replaceAll("_", " ");
  return new RegExp(`\\b(?:${choices})(?:s|es|d|ed|ing)?\\b`);
}

export const ARMED_GROUPS = anyOf(`
  hamas hezbollah hizbullah houthi idf isis isil iswap daesh islamic_state taliban ttp boko_haram shabaab shabab qaeda
  rsf m23 pkk hts sdf farc eln wagner maoist naxal naxalite
`);

/** Those who fight, and the weapons and acts that are seldom anything but war. */
export const FORCES = anyOf(`
  army troop soldier military forces militant militia rebel insurgent insurgency guerrilla separatist jihadist jihadi
  terrorist terror gunmen bandit cartel paramilitary paramilitaries junta fighters peacekeeper
  airstrike air_strike air_raid artillery shelling mortar missile rocket drone warplane bombing bombardment bomber
  car_bomb ied grenade landmine ambush gunfight gun_battle massacre ceasefire cease_fire truce war offensive invasion
  frontline front_line hostage hostilities combat coup invade bomb_(?:attack|blast|kill|explode) suicide_(?:attack|bomb|blast)
`);

export const VIOLENT_ACTS = anyOf(`
  kill dead deadly death die toll casualty casualties wound injure injuring attack strike striking struck hit bomb
  blast explosion shell pound clash fighting battle raid assault storm seize capture abduct kidnap kidnapped assassinate
  assassination shoot shot open_fire violence destroy eliminate neutralise neutralize intercept besiege siege
  airstrike bombardment ambush massacre gunfight invade explode flee destruction
`);

export const DEADLY_ATTACK = /^(?=.*\b(?:kill|dead|death))(?=.*\b(?:attack|clash|violence))/;

/** Courts, accidents, remembrance, entertainment, sport and comment. */
export const NOT_NEWS_OF_IT = anyOf(`
  court trial jury judge sentence sentencing convict guilty plead lawsuit sue charged indict inquest inquiry
  crash accident collision anniversary memorial remember commemorate veteran history museum world_war wwii ww2 years_ago
  film movie trailer episode season netflix album novel book review game football cricket league
  opinion editorial column podcast explainer why how
`);

/** Ordinary crime, and arms that are only shown, tested or sold. */
export const NOT_COMBAT = anyOf(`
  murder homicide robbery robber rape stabbing stabbed wife husband girlfriend boyfriend arrest
  drill exercise test parade contract sale budget aid_package plot threat threaten warn could trade_war
`);

export const PROTESTS = anyOf(`
  protest protester protestor demonstrator demonstration riot rioter rioting unrest uprising picket walkout walk_out
  sit_in tear_gas teargas bandh hartal dharna agitation on_strike general_strike hunger_strike strike_over
  (?:workers|doctors|teachers|nurses|drivers|staff|union|unions)_strike striking_(?:workers|doctors|teachers|nurses)
  (?:march|marches|rally|rallies)_against take_to_(?:the_)?streets
`);

export const RIOTS = anyOf("riot rioter rioting loot looter violent_protest turns?_violent");

/** What is called for or announced has not happened. */
export const NOT_YET = anyOf("plan threaten warn set_to to_be to_hold to_stage to_protest call_for calls_for could");

export const AID = anyOf(`
  aid donate donation donating grant relief humanitarian charity fundraiser volunteer rescue scholarship
`);

export const PEACEMAKING = anyOf(`
  peace ceasefire truce reconcile reconciliation freed hostage prisoner pardon amnesty asylum sanction
`);

/** These are news when a country is a party to them. */
export const AGREEMENTS = anyOf(
  "agreement agree pact treaty accord mou sign cooperate cooperation ties bilateral reopen lift visa_free funding",
);

/** Company news and entertainment are cheerful too. */
export const PROMOTION = anyOf(`
  inc ltd llc plc corp nyse\\w* nasdaq\\w* etf shares stock stake dividend earnings investor acquire acquisition ceo brand
  startup series_[abc] award sponsor celebrity star actor singer club contract zodiac horoscope
`);
