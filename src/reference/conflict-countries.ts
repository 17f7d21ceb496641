// Countries with organised violence in the mid-2020s. The table is built in, so that grading the news needs no provider.

import { lazy } from "../base/lazy.js";

/** At war, most violent news is about the war. Where violence is confined to some regions, most of it is crime. */
export type ConflictLevel = "war" | "regional";

// Each line: a country, its level, and the places that headlines name instead of it.
const TABLE = `
AF war kabul kandahar herat
BF war ouagadougou
CD war goma kivu ituri bukavu congo
CF war bangui
HT war port-au-prince
IL war tel-aviv haifa jerusalem
LB war beirut baalbek bekaa
ML war bamako timbuktu
MM war rakhine sagaing mandalay
NE war niamey
PS war rafah jenin khan-younis jabalia nablus
SD war khartoum darfur fasher omdurman kordofan
SO war mogadishu puntland
SS war juba
SY war damascus aleppo idlib homs golan
UA war kyiv kiev kharkiv kherson odesa odessa donetsk donbas zaporizhzhia dnipro sumy crimea
YE war sanaa hodeidah marib
BI regional
BJ regional
CM regional
CO regional
EC regional
ET regional amhara tigray oromia
IN regional kashmir jammu manipur chhattisgarh
IQ regional baghdad mosul erbil
IR regional tehran
KE regional
LY regional
MX regional sinaloa
MZ regional cabo-delgado
NG regional borno zamfara kaduna katsina benue
PH regional mindanao
PK regional balochistan khyber waziristan peshawar quetta
RU regional moscow kursk belgorod
TD regional
TG regional
TH regional
TR regional
`;

export const conflictCountries = lazy(
  () =>
    new Map(
      TABLE.trim()
        .split("\n")
        .map((line) => {
          const [alpha2 = "", level, ...places] = line.split(" ");
          return [alpha2, { level: level as ConflictLevel, places }];
        }),
    ),
);
