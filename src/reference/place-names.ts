// What people call places, beyond the names in the other tables.

/** By alpha-2. A name that stands under two countries is ambiguous. */
export const COUNTRY_ALIASES: Readonly<Record<string, readonly string[]>> = {
  AE: ["Emirates"],
  CD: ["Congo"],
  CV: ["Cape Verde"],
  FK: ["Falklands"],
  KP: ["Korea"],
  KR: ["Korea"],
  NL: ["Holland"],
  SA: ["KSA"],
  SJ: ["Svalbard"],
  VG: ["Virgin Islands"],
  VI: ["Virgin Islands"],
};

export const CHOKEPOINT_ALIASES: Readonly<Record<string, readonly string[]>> = {
  "bab-el-mandeb": ["Bab el-Mandeb", "Bab al-Mandab", "Bab al-Mandeb", "Bab el-Mandab", "Bab al-Mandab Strait"],
  bosporus: ["Bosporus", "Bosphorus", "Bosphorus Strait", "Istanbul Strait"],
  hormuz: ["Hormuz"],
  korea: ["Tsushima Strait"],
  malacca: ["Malacca"],
  oresund: ["Oresund"],
  suez: ["Suez"],
};

/** Words that name an airport by themselves. */
// biome-ignore format: a run of names
export const AIRPORT_SHORT_NAMES: readonly string[] = [
  "Ben Gurion", "Changi", "Charles de Gaulle", "Dulles", "Fiumicino", "Gatwick", "Haneda", "Heathrow", "La Guardia",
  "Narita", "O'Hare", "Schiphol", "Sheremetyevo", "Suvarnabhumi",
];

/** Each line: a country, then the names of one of its cities, with GeoNames' own first. */
export const CITY_NAMES = `
AT Vienna; Wien
BD Chittagong; Chattogram
BE Antwerpen; Antwerp
BE Brussels; Bruxelles; Brussel
BE Brugge; Bruges
BE Gent; Ghent
CH Genève; Geneva
CH Luzern; Lucerne
CN Beijing; Peking
CZ Prague; Praha
DE Frankfurt am Main; Frankfurt
DE Hannover; Hanover
DE Köln; Cologne
DE Munich; München
DE Nürnberg; Nuremberg
DK Copenhagen; København
ES Sevilla; Seville
GR Athens; Athina
IL Tel Aviv; Tel Aviv-Yafo
IN Bengaluru; Bangalore
IN Chennai; Madras
IN Kolkata; Calcutta
IN Mumbai; Bombay
IQ Basrah; Basra
IQ Erbil; Irbil
IR Isfahan; Esfahan
IR Tehran; Teheran
IT Florence; Firenze
IT Genoa; Genova
IT Milan; Milano
IT Naples; Napoli
IT Rome; Roma
IT Turin; Torino
IT Venice; Venezia
KR Busan; Pusan
KZ Nur-Sultan; Astana
MA Fès; Fez
MM Nay Pyi Taw; Naypyidaw
MM Yangon; Rangoon
MN Ulan Bator; Ulaanbaatar
MX Juárez; Ciudad Juárez
MX Mexico City; Ciudad de México
NL The Hague; Den Haag
PA Panamá; Panama City
PL Warsaw; Warszawa
PS Gaza; Gaza City
PS Khān Yūnis; Khan Younis
PT Lisbon; Lisboa
RO Bucharest; București
RS Belgrade; Beograd
RU Moscow; Moskva
RU Nizhniy Novgorod; Nizhny Novgorod
RU Rostov-na-Donu; Rostov-on-Don
SA Jeddah; Jiddah
SA Mecca; Makkah
SD El Fasher; Al Fashir
SE Göteborg; Gothenburg
SY Ar Raqqah; Raqqa
SY Ḩamāh; Hama
SY Tartouss; Tartus
UA Dnipro; Dnipropetrovsk
UA Kharkiv; Kharkov
UA Kyiv; Kiev
UA Luhansk; Lugansk
UA Lviv; Lvov
UA Mykolayiv; Mykolaiv; Nikolaev
UA Odessa; Odesa
UA Zaporizhia; Zaporizhzhia; Zaporozhye
US New York City; New York; NYC
US Washington, D.C.; Washington
VN Ho Chi Minh City; Saigon
YE Al Ḩudaydah; Hodeidah; Hudaydah
YE Ta‘izz; Taiz
ZA Port Elizabeth; Gqeberha
`;

/** By postal code, which GeoNames uses too. */
// biome-ignore format: a run of names
export const US_STATES: Readonly<Record<string, string>> = {
  AK: "Alaska", AL: "Alabama", AR: "Arkansas", AZ: "Arizona", CA: "California", CO: "Colorado", CT: "Connecticut",
  DC: "District of Columbia", DE: "Delaware", FL: "Florida", GA: "Georgia", HI: "Hawaii", IA: "Iowa", ID: "Idaho",
  IL: "Illinois", IN: "Indiana", KS: "Kansas", KY: "Kentucky", LA: "Louisiana", MA: "Massachusetts", MD: "Maryland",
  ME: "Maine", MI: "Michigan", MN: "Minnesota", MO: "Missouri", MS: "Mississippi", MT: "Montana", NC: "North Carolina",
  ND: "North Dakota", NE: "Nebraska", NH: "New Hampshire", NJ: "New Jersey", NM: "New Mexico", NV: "Nevada",
  NY: "New York", OH: "Ohio", OK: "Oklahoma", OR: "Oregon", PA: "Pennsylvania", RI: "Rhode Island",
  SC: "South Carolina", SD: "South Dakota", TN: "Tennessee", TX: "Texas", UT: "Utah", VA: "Virginia", VT: "Vermont",
  WA: "Washington", WI: "Wisconsin", WV: "West Virginia", WY: "Wyoming",
};
