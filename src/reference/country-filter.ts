/** A request's `country` and `countries`, as alpha-2. Together they are one list, and an empty one matches all. */
export interface CountryFilter {
  country?: string | undefined;
  countries?: readonly string[] | undefined;
}

/** Each once. */
export function countriesOf({ country, countries = [] }: CountryFilter): string[] {
  return [...new Set(country ? [country, ...countries] : countries)];
}

/** Whether a record's country, or any of its countries, is asked for. */
export function inCountries({ country, countries }: CountryFilter, own: string | readonly string[]): boolean {
  if (!country && !countries?.length) return true;
  const isAsked = (code: string): boolean => code !== "" && (code === country || countries?.includes(code) === true);
  return typeof own === "string" ? isAsked(own) : own.some(isAsked);
}
