import { SingleBar } from "cli-progress";
import type { Progress } from "../store/backup-file.js";

/** Shows a bar on standard error while `work` runs, if that is a terminal and there are rows to count. */
export async function withRowProgress<Result>(
  total: number | undefined,
  work: (progress: Progress) => Promise<Result>,
): Promise<Result> {
  const bar = new SingleBar({ format: "History {bar} {percentage}%, {eta_formatted} left", clearOnComplete: true });
  if (total) bar.start(total, 0);
  try {
    return await work((rows) => bar.increment(rows));
  } finally {
    bar.stop();
  }
}
