// The invented vulnerabilities that the three providers report. Their numbers are far past any real one of that year.

export const EXPLOITED_IDS: readonly string[] = Array.from({ length: 24 }, (_, index) => `CVE-2020-${900_001 + index}`);
