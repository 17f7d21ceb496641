import type { TheaterPosture } from "../../gen/worldmon/military/v1/military_pb.js";
import type { Feed } from "../feeds/feed.js";
import type { MilitarySnapshot } from "../models/aircraft/military.js";
import { postureOf, whyUngraded } from "../models/aircraft/posture.js";
import { adsbLolMilitary } from "../providers/adsb-lol/index.js";
import { openskyStates } from "../providers/opensky/index.js";
import { THEATERS } from "../reference/theaters.js";
import type { RequestContext } from "../request/context.js";
import type { Provider } from "../upstream/provider.js";

/** Best first. */
export const militaryFlightFeeds: readonly Feed<null, MilitarySnapshot>[] = [adsbLolMilitary, openskyStates];

/** Answers from the first network that has a fresh snapshot, or else the first that has any. */
export function fromSnapshot<Result>(
  context: RequestContext,
  answer: (snapshot: MilitarySnapshot, context: RequestContext, provider: Provider) => Result,
): Promise<Result> {
  return context.firstOf(
    militaryFlightFeeds.map((feed) => ({
      provider: feed.provider,
      answer: async (attempt) => answer(await attempt.need(feed, null), attempt, feed.provider),
    })),
  );
}

export function readPostures(context: RequestContext): Promise<TheaterPosture[]> {
  return fromSnapshot(context, (snapshot, attempt, provider) => {
    const why = whyUngraded(snapshot, context.nowMs);
    if (why) attempt.report(provider, { partial: `No posture can be graded from it, as ${why}` });
    return THEATERS.map((theater) => postureOf(theater, snapshot, context.nowMs));
  });
}
