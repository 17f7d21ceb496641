// GDELT's event files. A real one of 1,592 rows had 353 articles with addresses of 95 characters, on 79 countries. It gave
// 50 armed events, 4 of them likely, and no likely protest. These have a little more of each.
import { eventLine, eventZip } from "../../src/providers/gdelt/sample.js";
import { countryByFips } from "../../src/reference/countries.js";
import { noise, type SampleReply } from "../../src/sandbox/sample.js";

const ROWS = 1600;
const ARTICLES = 400;
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const FIPS_CODES = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(countryByFips);
const TOWNS_IN_A_COUNTRY = 200;

type Story = [articles: number, code: string, role: string, tone: number, headline: string];

const STORIES: Story[] = [
  [8, "195", "MIL", -8, "air-strike-hits-a-depot"],
  [48, "190", "COP", -4, "police-look-into-a-dispute"],
  [4, "141", "OPP", -3, "hundreds-protest"],
  [8, "057", "GOV", 3, "peace-accord-signed"],
];
const OTHER: Story = [0, "040", "GOV", 0, "minister-holds-talks"];
const LEADS = STORIES.flatMap((story) => Array.from({ length: story[0] }, () => story));

export function eventFile(stamp: string): SampleReply {
  const lines = Array.from({ length: ROWS }, (_, row) => {
    const article = row % ARTICLES;
    const [, code, role, tone] = LEADS[row] ?? OTHER;
    // A few countries have most of the news.
    const fips = FIPS_CODES[Math.floor(noise(stamp, article) ** 3 * FIPS_CODES.length)] as string;
    const town = Math.floor(noise(article, stamp) * TOWNS_IN_A_COUNTRY);
    const degrees = (span: number): string => ((noise(fips, span) - 0.5) * span + noise(town, span) * 5).toFixed(4);
    const words = (LEADS[article] ?? OTHER)[4];
    const name = Math.floor(noise(stamp, article, words) * 2 ** 32);
    return eventLine({
      0: `${stamp.slice(4, 12)}${row}`,
      1: stamp.slice(0, 8),
      6: "SAMPLE ACTOR",
      12: role,
      25: 1,
      26: code,
      34: tone,
      51: 4,
      52: `Town ${town}, Sample Province, ${countryByFips(fips)?.name}`,
      53: fips,
      56: degrees(110),
      57: degrees(340),
      59: stamp,
      60: `https://news.example.com/${name}/${words}-in-town-${town}-on-a-day-of-other-invented-news`,
    });
  });
  return eventZip(stamp, lines);
}
