import { lazy } from "../base/lazy.js";
import type { Point } from "../base/point.js";
import { FAA_AIRPORT_TABLE } from "./airport-faa-table.js";
import { HUB_TABLE } from "./airport-table.js";

export interface Airport {
  /** A hub's IATA code, or the FAA's identifier. The two overlap: HND is both Tokyo Haneda and Henderson, Nevada. */
  readonly code: string;
  /** Empty when it has none. */
  readonly icao: string;
  readonly country: string;
  readonly name: string;
  readonly location: Point;
}

/** The countries and territories whose airports the FAA reports on. */
export const US_AIRSPACE: readonly string[] = ["US", "PR", "VI", "GU", "MP", "AS", "UM"];

function readTable(table: string): readonly Airport[] {
  return table
    .trim()
    .split("\n")
    .map((line) => {
      const [code = "", icao = "", country = "", latitude, longitude, ...name] = line.split(" ");
      return {
        code,
        icao: icao === "-" ? "" : icao,
        country,
        name: name.join(" "),
        location: { latitude: Number(latitude), longitude: Number(longitude) },
      };
    });
}

export const hubsOutsideUs = lazy(() => readTable(HUB_TABLE));

/** The medium and large airports of the United States and its territories, and Canada's with scheduled flights. */
export const faaAirports = lazy(() => readTable(FAA_AIRPORT_TABLE));

export function airportByIcao(icao: string): Airport | undefined {
  return [...hubsOutsideUs(), ...faaAirports()].find((airport) => airport.icao === icao);
}

/** A domestic identifier or its ICAO form. Three letters from Y or Z may be Canada's, or a control centre's. */
const US_IDENTIFIER = /^(?![YZ][A-Z]{2}$)(?:K?[A-Z\d]{3}|.*\d.*)$/;

/** What is known of the airport that the FAA calls by this code. Of a small one, that is its country at most. */
export function airportByFaaCode(code: string): Partial<Airport> {
  const listed = faaAirports().find((airport) => airport.code === code) ?? airportByIcao(code);
  return listed ?? (US_IDENTIFIER.test(code) ? { country: "US" } : {});
}
