import type { Clock } from "../../base/clock.js";
import type { History } from "../history.js";
import { sqlAlerts } from "./alerts.js";
import { sqlCopy } from "./copy.js";
import type { SqlDatabase } from "./database.js";
import { sqlEvents } from "./events.js";
import { sqlOutbox } from "./outbox.js";
import { type LeaseHolder, Recorder } from "./recorder.js";
import { removeBefore } from "./removal.js";
import { sqlSeries } from "./series.js";

/** History in any database that is at the last of `MIGRATIONS`. */
export function sqlHistory(database: SqlDatabase, clock: Clock, holderOf?: LeaseHolder): History {
  const recorder = new Recorder(database, clock, holderOf);
  return {
    events: sqlEvents(database, recorder),
    series: sqlSeries(database, recorder),
    alerts: sqlAlerts(database, recorder, () => Math.floor(clock.now())),
    outbox: sqlOutbox(database, recorder, clock),
    copy: sqlCopy(database),
    seal: (asOfMs) => recorder.seal(asOfMs),
    size: async () => (await database.query<{ bytes: number }>(database.dialect.size))[0]?.bytes ?? 0,
    datedBy: (other) => sqlHistory(database, other),
    trustedNow: () => recorder.trustedNow(),
    removeBefore: (timeMs) => recorder.write(({ sql }) => removeBefore(sql, timeMs)),
  };
}
