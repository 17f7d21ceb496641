import { lazy } from "../base/lazy.js";

// ICAO Annex 10, volume III, chapter 9. Each entry is a country and the first three hex digits of its first and last
// address; a block of under 4,096 addresses is given that whole span, unless a fourth digit has to split it.
const COUNTRY_BLOCKS = `
ZW:004 MZ:006 ZA:008-00f EG:010-017 LY:018-01f MA:020-027 TN:028-02f BW:030 BI:032 CM:034 KM:035 CG:036 CI:038 GA:03e
ET:040 GQ:042 GH:044 GN:046 GW:048 LS:04a KE:04c LR:050 MG:054 MW:058 MV:05a ML:05c MR:05e MU:060 NE:062 NG:064 UG:068
QA:06a CF:06c RW:06e SN:070 SC:074 SL:076 SO:078 SZ:07a SD:07c TZ:080 TD:084 TG:088 ZM:08a CD:08c AO:090 BJ:094 CV:096
DJ:098 GM:09a BF:09c ST:09e DZ:0a0-0a7 BS:0a8 BB:0aa BZ:0ab CO:0ac CR:0ae CU:0b0 SV:0b2 GT:0b4 GY:0b6 HT:0b8 HN:0ba
VC:0bc JM:0be NI:0c0 PA:0c2 DO:0c4 TT:0c6 SR:0c8 AG:0ca GD:0cc MX:0d0-0d7 VE:0d8-0df RU:100-1ff NA:201 ER:202
IT:300-33f ES:340-37f FR:380-3bf DE:3c0-3ff GB:400-43f AT:440-447 BE:448-44f BG:450-457 DK:458-45f FI:460-467
GR:468-46f HU:470-477 NO:478-47f NL:480-487 PL:488-48f PT:490-497 CZ:498-49f RO:4a0-4a7 SE:4a8-4af CH:4b0-4b7
TR:4b8-4bf RS:4c0-4c7 CY:4c8 IE:4ca IS:4cc LU:4d0 MT:4d2 MC:4d4 SM:500 AL:5010-5017 HR:5018-501f LV:502 LT:503 MD:504
SK:505 SI:506 UZ:507 UA:508-50f BY:510 EE:511 MK:512 BA:513 GE:514 TJ:515 ME:516 AM:6000-6007 AZ:6008-600f
KG:6010-6017 TM:6018-601f BT:680 FM:681 MN:682 KZ:683 PW:684 AF:700 BD:702 MM:704 KW:706 LA:708 NP:70a OM:70c KH:70e
SA:710-717 KR:718-71f KP:720-727 IQ:728-72f IR:730-737 IL:738-73f JO:740-747 LB:748-74f MY:750-757 PH:758-75f
PK:760-767 SG:768-76f LK:770-777 SY:778-77f CN:780-7bf AU:7c0-7ff IN:800-83f JP:840-87f TH:880-887 VN:888-88f YE:890
BH:894 BN:895 AE:896 SB:897 PG:898 TW:899 ID:8a0-8a7 MH:900 CK:901 WS:902 US:a00-aff CA:c00-c3f NZ:c80-c87 FJ:c88
NR:c8a LC:c8c TO:c8d KI:c8e VU:c90 AD:c91 DM:c92 KN:c93 SS:c94 TL:c95 TV:c97 AR:e00-e3f BR:e40-e7f CL:e80 EC:e84
PY:e88 PE:e8c UY:e90 BO:e94`;

// The parts of those blocks that receivers' operators have found to hold military aircraft, as readsb lists them.
const MILITARY_BLOCKS = `
EG:010070-01008f DZ:0a4 IT:33ff ES:350-37f FR:3aa-3af FR:3b7-3bf DE:3ea-3eb DE:3f4-3fb GB:400000-40003f GB:43c
AT:444-446 BE:44f BG:457 DK:45f4 GR:4680-4683 HU:473c0 NO:4781 NL:480 PL:48d80-48d87 PT:497c CZ:49842 CH:4b7 TR:4b82
OM:70c07 SA:710258-71028f SA:71038-71039 IL:738a AU:7cf8-7cfa IN:8002 US:adf7c8-afffff CA:c20-c3f BR:e40-e41`;

interface Block {
  alpha2: string;
  first: string;
  last: string;
}

const countryBlocks = lazy(() => readBlocks(COUNTRY_BLOCKS));
const militaryBlocks = lazy(() => readBlocks(MILITARY_BLOCKS));

/** The alpha-2 code of the country that holds a lower-case ICAO 24-bit address, or "". */
export function countryOfAddress(icao24: string): string {
  return blockOf(countryBlocks(), icao24)?.alpha2 ?? "";
}

/** Many forces have no known block, so false does not mean civil. */
export function isMilitaryAddress(icao24: string): boolean {
  return blockOf(militaryBlocks(), icao24) !== undefined;
}

function readBlocks(table: string): Block[] {
  return Array.from(table.matchAll(/([A-Z]{2}):(\w+)(?:-(\w+))?/g), ([, alpha2 = "", first = "", last = first]) => ({
    alpha2,
    first: first.padEnd(6, "0"),
    last: last.padEnd(6, "f"),
  }));
}

// Hex of one length and case sorts as its numbers do.
function blockOf(blocks: readonly Block[], icao24: string): Block | undefined {
  return blocks.find(({ first, last }) => icao24 >= first && icao24 <= last);
}
