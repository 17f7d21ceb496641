import type { EventKind } from "../event-source.js";

/** The kinds that are ingested. */
export const allKinds: readonly EventKind[] = [];
