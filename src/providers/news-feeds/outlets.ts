export const REGIONS = [
  "world",
  "africa",
  "asia",
  "europe",
  "latin-america",
  "middle-east",
  "north-america",
  "oceania",
] as const;

export type Region = (typeof REGIONS)[number];

/** One feed of one publisher. */
export interface Outlet {
  /** Safe to show and to store, which the address of an operator's feed is not. */
  readonly id: string;
  readonly name: string;
  readonly address: string;
  readonly region: Region;
  /** ISO 639. When unset, the feed's own declaration is used. */
  readonly language?: string | undefined;
  /** For a feed that is not UTF-8, and whose HTTP header does not say so. */
  readonly encoding?: string | undefined;
  readonly isOwn?: boolean;
}

type Row = readonly [region: Region, language: string, name: string, address: string];

const ROWS: readonly Row[] = [
  ["world", "en", "BBC", "feeds.bbci.co.uk/news/world/rss.xml"],
  ["world", "en", "The Guardian", "www.theguardian.com/world/rss"],
  ["world", "en", "Al Jazeera", "www.aljazeera.com/xml/rss/all.xml"],
  ["world", "en", "DW", "rss.dw.com/xml/rss-en-all"],
  ["world", "en", "France 24", "www.france24.com/en/rss"],
  ["world", "fr", "France 24", "www.france24.com/fr/rss"],
  ["world", "es", "France 24", "www.france24.com/es/rss"],
  ["world", "en", "UN News", "news.un.org/feed/subscribe/en/news/all/rss.xml"],
  ["world", "en", "WHO", "www.who.int/rss-feeds/news-english.xml"],
  ["africa", "en", "BBC", "feeds.bbci.co.uk/news/world/africa/rss.xml"],
  ["africa", "en", "Africanews", "www.africanews.com/feed/rss"],
  ["africa", "en", "Premium Times", "www.premiumtimesng.com/feed"],
  ["africa", "fr", "Jeune Afrique", "www.jeuneafrique.com/feed/"],
  ["asia", "en", "CNA", "www.channelnewsasia.com/api/v1/rss-outbound-feed?_format=xml"],
  ["asia", "en", "South China Morning Post", "www.scmp.com/rss/91/feed/"],
  ["asia", "en", "The Hindu", "www.thehindu.com/news/national/feeder/default.rss"],
  ["asia", "ja", "Asahi Shimbun", "www.asahi.com/rss/asahi/newsheadlines.rdf"],
  ["europe", "en", "Euronews", "www.euronews.com/rss?format=xml"],
  ["europe", "fr", "Le Monde", "www.lemonde.fr/rss/une.xml"],
  ["europe", "de", "Tagesschau", "www.tagesschau.de/xml/rss2/"],
  ["europe", "es", "El País", "feeds.elpais.com/mrss-s/pages/ep/site/elpais.com/portada"],
  ["europe", "it", "ANSA", "www.ansa.it/sito/notizie/topnews/topnews_rss.xml"],
  ["europe", "ru", "Meduza", "meduza.io/rss/all"],
  ["europe", "tr", "BBC", "feeds.bbci.co.uk/turkce/rss.xml"],
  ["latin-america", "en", "BBC", "feeds.bbci.co.uk/news/world/latin_america/rss.xml"],
  ["latin-america", "es", "Clarín", "www.clarin.com/rss/lo-ultimo/"],
  ["latin-america", "es", "El Tiempo", "www.eltiempo.com/rss/mundo_latinoamerica.xml"],
  ["middle-east", "en", "BBC", "feeds.bbci.co.uk/news/world/middle_east/rss.xml"],
  ["middle-east", "ar", "France 24", "www.france24.com/ar/rss"],
  ["north-america", "en", "NPR", "feeds.npr.org/1001/rss.xml"],
  ["oceania", "en", "ABC Australia", "www.abc.net.au/news/feed/2942460/rss.xml"],
];

export const builtInOutlets: readonly Outlet[] = ROWS.map(([region, language, name, address]) => ({
  id: `${name} (${region} ${language})`,
  name,
  address: `https://${address}`,
  region,
  language,
}));

/** The language of a tag such as `pt-BR`, or undefined if it names none. */
export function languageOf(tag: string): string | undefined {
  const code = /^([a-z]{2,3})(?:[-_][a-z\d]+)*$/i.exec(tag.trim())?.[1];
  const isKnown = code && new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(code);
  return isKnown ? new Intl.Locale(code).language : undefined;
}
