import type { Feed } from "../feeds/feed.js";
import type { MilitarySnapshot } from "../models/aircraft/military.js";
import { adsbLolMilitary } from "../providers/adsb-lol/index.js";
import { openskyStates } from "../providers/opensky/index.js";

/** Best first. */
export const militaryFlightFeeds: readonly Feed<null, MilitarySnapshot>[] = [adsbLolMilitary, openskyStates];
