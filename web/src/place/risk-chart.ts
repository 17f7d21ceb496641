import uPlot from "uplot";
import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { countryName, day, HOUR_MS } from "../format.js";
import { counted } from "../forms.js";
import { Poller } from "../poller.js";
import { trouble } from "../status.js";
import { view } from "../view.js";
import { type RiskLines, riskLines } from "./risk-lines.js";

const DAY_MS = 24 * HOUR_MS;
const HEIGHT = 140;
const DAYS = { "7 days": 7, "30 days": 30, "1 year": 365 };
const MOST_HOURLY_DAYS = 30;

const colour = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** A country's risk score up to the moment that the view shows. */
export function riskChart(country: string, closed: AbortSignal): HTMLElement {
  const range = el("select", { ariaLabel: "Length of the chart" });
  range.append(...Object.entries(DAYS).map(([text, days]) => new Option(text, String(days))));
  const picture = el("div", { role: "img", className: "chart" });
  const notes = el("div", "stack");
  let plot: uPlot | undefined;

  const load = async (signal: AbortSignal): Promise<RiskLines & { step: "HOUR" | "DAY" }> => {
    const days = Number(range.value);
    const [step, stepMs] = days > MOST_HOURLY_DAYS ? (["DAY", DAY_MS] as const) : (["HOUR", HOUR_MS] as const);
    const end = view().asOf ?? Date.now();
    const start = Math.max(0, end - days * DAY_MS);
    const ids = [`risk/${country}`, `risk/${country}/coverage`];
    const { points } = await api.history.getSeries({ ids, start, end, step }, { signal });
    return { ...riskLines(points, start, end, stepMs), step };
  };
  const poller = new Poller(HOUR_MS / 4, load, (state) => {
    plot?.destroy();
    plot = undefined;
    const { data } = state;
    picture.hidden = !data?.lines.length;
    fill(notes, trouble(state), data && el("p", "quiet", captionOf(data, data.step.toLowerCase())));
    if (!data?.lines.length) return;
    const label = ({ version, values }: RiskLines["lines"][number]): string => {
      const known = values.filter((value) => value !== null);
      return `Formula ${version}: ${counted(known.length, "score")}, from ${known[0]} to ${known.at(-1)}.`;
    };
    picture.ariaLabel = `Risk in ${countryName(country)}. ${data.lines.map(label).join(" ")}`;
    plot = draw(data, data.step === "DAY", picture);
  });

  const resizes = new ResizeObserver(() => plot?.setSize({ width: picture.clientWidth, height: HEIGHT }));
  resizes.observe(picture);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot?.redraw(), { signal: closed });
  closed.addEventListener("abort", () => {
    poller.stop();
    resizes.disconnect();
    plot?.destroy();
  });
  range.onchange = () => poller.restart();
  poller.restart();
  const heading = el("span", "quiet", `${countryName(country)} over time, in UTC`);
  return el("div", "stack", el("div", "actions apart small", heading, range), picture, notes);
}

function captionOf({ times, lines, thinCount }: RiskLines, step: string): string {
  const thin = thinCount > 0 && `Not enough was known for a score in ${counted(thinCount, step)}.`;
  if (lines.length === 0) return thin || "No score is recorded for this time. The chart grows while the server runs.";
  const hasGaps = times.some((_, index) => lines.every(({ values }) => values[index] === null));
  return [
    hasGaps && "A gap is a time with no score, and not a score of 0.",
    thin,
    lines.length > 1 && "The formula changed, so the dashed line cannot be compared with the solid one.",
  ]
    .filter(Boolean)
    .join(" ");
}

function draw({ times, lines }: RiskLines, isDaily: boolean, picture: HTMLElement): uPlot {
  const readout = el("span", "readout quiet");
  fill(picture, readout);
  const axis = { stroke: () => colour("quiet"), font: "11px system-ui", ticks: { show: false }, gap: 2 };
  const dates = new Intl.DateTimeFormat("en-GB", {
    timeZone: "UTC",
    month: "short",
    day: isDaily ? undefined : "numeric",
  });
  const series = lines.map(({ values }, index): uPlot.Series => {
    const isLatest = index === lines.length - 1;
    const stroke = (): string => colour(isLatest ? "accent" : "quiet");
    // A score between two gaps has no line, so it needs a dot.
    const alone = [...values.keys()].filter((at) => (values[at - 1] ?? values[at + 1] ?? null) === null);
    const points = { show: true, size: 5, fill: stroke, filter: () => alone };
    return { stroke, width: 1.75, dash: isLatest ? [] : [4, 3], points };
  });
  const showReadout = ({ cursor: { idx } }: uPlot): void => {
    const atMs = times[idx ?? -1];
    readout.hidden = atMs === undefined;
    if (atMs === undefined) return;
    const score = lines.map(({ values }) => values[idx ?? -1]).find((value) => value !== null);
    const hour = isDaily ? "" : ` ${new Date(atMs).toISOString().slice(11, 16)}`;
    fill(readout, `${day(atMs)}${hour} · ${score ?? "no score"}`);
  };
  const options: uPlot.Options = {
    width: picture.clientWidth || 320,
    height: HEIGHT,
    ms: 1,
    tzDate: (ms) => uPlot.tzDate(new Date(ms), "Etc/UTC"),
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { y: { range: [0, 100] } },
    axes: [
      {
        ...axis,
        size: 24,
        gap: 6,
        space: 60,
        grid: { show: false },
        values: (_, ticks) => ticks.map((ms) => dates.format(ms)),
      },
      { ...axis, size: 28, splits: [0, 50, 100], grid: { stroke: () => colour("line"), width: 1 } },
    ],
    series: [{}, ...series],
    hooks: { setCursor: [showReadout] },
  };
  return new uPlot(options, [times, ...lines.map(({ values }) => values)], picture);
}
