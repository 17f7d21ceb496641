import type { SampleRequest } from "./sample.js";
import { sampleSky } from "./sky.js";

interface Airframe {
  hex: string;
  registration: string;
  designator: string;
  owner: string;
}

/** The registries know the aircraft in the sample sky, and the airliner that the doctor probes. */
export function airframeAt({ url, nowMs }: SampleRequest): Airframe | undefined {
  const hex = url.pathname.slice(url.pathname.lastIndexOf("/") + 1).toLowerCase();
  const aircraft =
    hex === "3c6444" ? { designator: "A319", military: false } : sampleSky(nowMs).find((one) => one.hex === hex);
  if (!aircraft) return undefined;
  const owner = aircraft.military ? "Sample Air Force" : "Sample Airways";
  return { hex, registration: `SAMPLE-${hex.slice(2).toUpperCase()}`, designator: aircraft.designator, owner };
}

export const MAKER = "Sample Aircraft Works";
