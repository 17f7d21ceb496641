import { allDomains } from "../../src/app.js";
import { backgroundContext } from "../../src/request/background.js";
import { MINUTE, NOW, startApi } from "./api.js";
import { eventRow, publishEvents } from "./event-files.js";

export const RISK = "intelligence/get-risk-scores";

const articles = (fips, { armed = 0, protest = 0, other = 0 }) =>
  [...Array(armed).fill("190"), ...Array(protest).fill("141"), ...Array(other).fill("040")].map((code) =>
    eventRow({ fips, code }),
  );

/** Publishes GDELT files by time, each with the given articles on Ukraine and 490 on the United States. */
export function newsOf({ upstream }, ukraineByTime) {
  const files = Object.entries(ukraineByTime).map(([time, ukraine]) => [
    time,
    [...articles("UP", ukraine), ...articles("US", { armed: 7, protest: 5, other: 478 })],
  ]);
  publishEvents(upstream, Object.fromEntries(files));
}

/** Ukraine scores 38.7, from armed_reports 45.5 and protest_reports 18.2. intelligence-risk.test.ts has the sums. */
export async function startWithNews() {
  const api = await startApi({ env: { WORLDMON_DISABLED_PROVIDERS: "ucdp,unhcr,world-bank,ioda,adsb-lol,opensky" } });
  newsOf(api, { [NOW - 5 * MINUTE]: { armed: 3, other: 7 } });
  return api;
}

/** Every domain's jobs, by id, as functions that run them once. */
export function jobsOf({ app }) {
  const jobs = allDomains.flatMap((domain) => domain.jobs?.(app) ?? []);
  return Object.fromEntries(jobs.map((job) => [job.id, () => job.run(backgroundContext(app))]));
}
