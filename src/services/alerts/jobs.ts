import { SECOND_MS } from "../../base/time.js";
import type { Deps } from "../../request/domain.js";
import { needHistory } from "../../request/history.js";
import type { Job } from "../../request/job.js";
import { findCrossings } from "./conditions.js";
import { findGaps } from "./coverage.js";
import { Matcher } from "./matching.js";
import { saveFindings } from "./raise.js";

/** The jobs that raise alerts. Each has subjects of its own, so none can undo another's state. */
export function raisingJobs(deps: Deps): Job[] {
  const matcher = new Matcher(deps);
  const checking = (id: string, everyMs: number, find: typeof findGaps): Job => ({
    id,
    everyMs,
    async run({ nowMs }, lease) {
      const { alerts } = needHistory(deps.store);
      const findings = await find(deps, await alerts.allWatchlists(), Math.floor(nowMs));
      if (findings.length > 0) await alerts.write((writer) => saveFindings(deps, writer, findings), lease);
    },
  });
  return [
    { id: "alert-events", everyMs: SECOND_MS / 2, run: (_, lease) => matcher.run(lease) },
    checking("alert-conditions", 5 * SECOND_MS, findCrossings),
    checking("alert-coverage", 30 * SECOND_MS, findGaps),
  ];
}
