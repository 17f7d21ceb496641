const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/** Spells a date whose month is an English name, or its start, as YYYY-MM-DD. `parseUtc` tells whether it is real. */
export function spellDate(year: string, monthName: string, day: string): string {
  const month = MONTHS.indexOf(monthName.slice(0, 3).toLowerCase()) + 1;
  return `${year}-${String(month).padStart(2, "0")}-${day.padStart(2, "0")}`;
}
