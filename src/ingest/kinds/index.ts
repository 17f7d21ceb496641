import type { EventKind } from "../event-source.js";
import { earthquakes } from "./earthquakes.js";

/** The kinds that are ingested. */
export const allKinds: readonly EventKind[] = [earthquakes];
