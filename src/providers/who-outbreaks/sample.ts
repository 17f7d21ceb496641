import { DAY_MS, isoSecond } from "../../base/time.js";
import { json, type Sample } from "../../sandbox/sample.js";

const TITLES = [
  "Sample fever - Angola",
  "Sample influenza – Cambodia and Viet Nam",
  "Sample virus disease, Paraguay",
  "Sample pox - Global situation",
];
const EVERY_MS = 6 * DAY_MS;

/** A report every six days, on each outbreak in turn. */
function reportOf(number: number): object {
  return {
    Id: `sample-${number}`,
    Title: TITLES[number % TITLES.length],
    OverrideTitle: "",
    UseOverrideTitle: false,
    PublicationDateAndTime: isoSecond(number * EVERY_MS),
    UrlName: `sample-${number}`,
  };
}

export const sample: Sample = {
  hosts: ["www.who.int"],
  answer: ({ nowMs }) =>
    json({ value: Array.from({ length: 10 }, (_, age) => reportOf(Math.floor(nowMs / EVERY_MS) - age)) }),
};
