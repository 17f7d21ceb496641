import { DAY_MS, floorTo, HOUR_MS } from "../../base/time.js";
import { isSpell, type Sample, text } from "../../sandbox/sample.js";

const tag = (name: string, ...inner: string[]): string => `<${name}>${inner.join("")}</${name}>`;
const fields = (values: Record<string, string>): string =>
  Object.entries(values)
    .map(([name, value]) => tag(name, value))
    .join("");
const block = (name: string, list: string, ...items: string[]): string =>
  tag("Delay_type", tag("Name", name), tag(list, ...items));
const notamTime = (ms: number): string => new Date(ms).toISOString().slice(2, 16).replace(/\D/g, "");

function statusAt(nowMs: number): string {
  const [weekday = "", day, month, year, time] = new Date(nowMs).toUTCString().split(" ");
  const easternHour = new Date(nowMs + 2 * HOUR_MS - 5 * HOUR_MS).getUTCHours();
  const endTime = `${easternHour % 12 || 12}:00 ${easternHour < 12 ? "am" : "pm"} EST`;
  const window = `${notamTime(floorTo(nowMs, DAY_MS) - DAY_MS)}-${notamTime(floorTo(nowMs, DAY_MS) + 3 * DAY_MS)}`;
  const departures = fields({ Min: "16 minutes", Max: "30 minutes", Trend: "Increasing" });
  return tag(
    "AIRPORT_STATUS_INFORMATION",
    tag("Update_Time", `${weekday.slice(0, 3)} ${month} ${Number(day)} ${time} ${year} GMT`),
    block(
      "Ground Stop Programs",
      "Ground_Stop_List",
      tag("Program", fields({ ARPT: "MCO", Reason: "sample storm", End_Time: endTime })),
    ),
    block(
      "Ground Delay Programs",
      "Ground_Delay_List",
      tag(
        "Ground_Delay",
        fields({ ARPT: "SFO", Reason: "sample fog", Avg: "48 minutes", Max: "1 hour and 35 minutes" }),
      ),
      tag("Ground_Delay", fields({ ARPT: "EWR", Reason: "sample wind", Avg: "1 hour and 12 minutes", Max: "3 hours" })),
      ...(isSpell("delay", nowMs)
        ? [tag("Ground_Delay", fields({ ARPT: "DEN", Reason: "sample snow", Avg: "2 hours", Max: "4 hours" }))]
        : []),
    ),
    block(
      "General Arrival/Departure Delay Info",
      "Arrival_Departure_Delay_List",
      tag(
        "Delay",
        fields({ ARPT: "ORD", Reason: "VOL:Sample" }),
        `<Arrival_Departure Type="Departure">${departures}</Arrival_Departure>`,
      ),
    ),
    block(
      "Airport Closures",
      "Airport_Closure_List",
      tag("Airport", fields({ ARPT: "ASE", Reason: `!ASE 00/001 ASE AD AP CLSD ${window}` })),
      tag("Airport", fields({ ARPT: "LAS", Reason: `!LAS 00/002 LAS AD AP CLSD TO SAMPLE ACFT ${window}` })),
    ),
  );
}

export const sample: Sample = {
  hosts: ["nasstatus.faa.gov"],
  answer: ({ nowMs }) => text(statusAt(nowMs), "application/xml"),
};
