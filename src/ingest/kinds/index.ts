import type { EventKind } from "../event-source.js";
import { airportDisruptions } from "./airport-disruptions.js";
import { armedConflict } from "./armed-conflict.js";
import { cableFaults } from "./cable-faults.js";
import { cyclones } from "./cyclones.js";
import { droughts, floods, volcanoes } from "./disasters.js";
import { outbreaks } from "./disease-outbreaks.js";
import { earthquakes } from "./earthquakes.js";
import { internetOutages } from "./internet-outages.js";
import { militaryActivity } from "./military-activity.js";
import { navigationalWarnings } from "./navigational-warnings.js";
import { travelAdvisoryKind } from "./travel-advisories.js";
import { unrest } from "./unrest.js";
import { vesselDisruptions } from "./vessel-disruptions.js";
import { severeWeather, tsunamis } from "./weather-alerts.js";
import { wildfires } from "./wildfires.js";

/** The kinds that are ingested. */
export const allKinds: readonly EventKind[] = [
  earthquakes,
  wildfires,
  cyclones,
  floods,
  volcanoes,
  droughts,
  tsunamis,
  severeWeather,
  outbreaks,
  armedConflict,
  unrest,
  internetOutages,
  cableFaults,
  navigationalWarnings,
  vesselDisruptions,
  airportDisruptions,
  militaryActivity,
  travelAdvisoryKind,
];
