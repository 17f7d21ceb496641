import { invalid } from "../base/errors.js";
import { HOUR_MS, isoSecond, SECOND_MS } from "../base/time.js";

/** The years 1973 to 2286 in seconds. As milliseconds they are 2 January to 26 April 1970. */
const SECONDS = { from: 1e8, to: 1e10 };
/** The years 2001 to 2096 in microseconds. Larger values are a common way to say "no end". */
const MICROSECONDS = { from: 1e15, to: 4e15 };

/** A time in another unit would ask about 1970 or the far future, and get an empty answer that looks true. */
export function refuseOtherTimeUnits(time: number, path: string, isRangeEnd: boolean): void {
  // Whoever means early 1970 gives a whole hour, or the last second or millisecond of one.
  const isDeliberate = [0, 1, SECOND_MS].some((shortByMs) => (time + shortByMs) % HOUR_MS === 0);
  if (time >= SECONDS.from && time < SECONDS.to && !isDeliberate) {
    throw invalid(
      `${path} must be in milliseconds, and ${time} looks like seconds: send ${time * SECOND_MS} for ` +
        `${isoSecond(time * SECOND_MS)}. For a time early in 1970, give a whole hour.`,
    );
  }
  if (time >= MICROSECONDS.from && time < MICROSECONDS.to && !isRangeEnd)
    throw invalid(`${path} must be in milliseconds, and ${time} looks like microseconds.`);
}
