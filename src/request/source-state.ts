/** Least serious first. Old data is more serious than missing data, as it is easier to overlook. */
const RANKING = ["NOT_CONFIGURED", "IDLE", "FRESH", "SAMPLE", "UNAVAILABLE", "PARTIAL", "FROZEN", "STALE"] as const;

/** A value of `Source.State` or `ProviderStatus.State`, by name. */
export type StateName = (typeof RANKING)[number];

/** The state of a whole that has two parts: two reads, two pages of an export, or two feeds of a provider. */
export function combineStates<Name extends StateName>(a: Name, b: Name): Name | "PARTIAL" {
  const [lesser, greater]: [Name, Name] = RANKING.indexOf(a) < RANKING.indexOf(b) ? [a, b] : [b, a];
  return greater === "UNAVAILABLE" && (lesser === "FRESH" || lesser === "SAMPLE") ? "PARTIAL" : greater;
}
