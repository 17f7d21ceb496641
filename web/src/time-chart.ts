// The timeline's bars: events that began in each step, by severity, over hatching where kinds were not recorded.
import type { events } from "../../client/src/index.js";
import { el } from "./dom.js";
import { amount, minute } from "./format.js";
import { SEVERITIES, severityOf } from "./kinds.js";
import type { Axis } from "./time-axis.js";

export function bars(
  axis: Axis,
  { counts, coverage }: events.GetEventCountsResponse,
): { steps: HTMLElement[]; most: number } {
  const { start, end, stepMs } = axis;
  const steps = Array.from({ length: (end - start) / stepMs }, (_, index) => {
    const at = start + index * stepMs;
    const rows = counts.filter((row) => row.at === at && row.count > 0);
    const missing = coverage.filter(({ gaps }) => gaps.some((gap) => gap.start < at + stepMs && gap.end >= at));
    return { at, rows, total: rows.reduce((sum, { count }) => sum + count, 0), missing: missing.length };
  });
  const most = Math.max(0, ...steps.map(({ total }) => total));
  const elements = steps.map(({ at, rows, total, missing }) => {
    const gaps = missing > 0 ? `; not recorded for ${missing} of ${coverage.length} kinds` : "";
    const step = el("div", { className: "step", title: `${minute(at)} UTC: ${amount(total)} began${gaps}` });
    step.style.setProperty("--missing", String(missing / coverage.length));
    for (const severity of SEVERITIES) {
      const count = rows.find((row) => severityOf(row) === severity)?.count;
      if (count) step.appendChild(el("div", severity)).style.height = `${(100 * count) / most}%`;
    }
    return step;
  });
  return { steps: elements, most };
}
