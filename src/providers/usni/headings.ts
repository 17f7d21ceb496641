import type { Line } from "./lines.js";
import { labelPointOf } from "./regions.js";

const MAX_HEADING_LENGTH = 90;
const IN_PLACE = /^In (?:the )?(.{2,}?):?$/i;
const BY_PLACE = /\b(?:near|off(?: the coast of)?|at|around|in) (?:the )?(.{2,}?):?$/i;
const BARE_PLACE = /^(?:the )?(.{2,}?):?$/i;
/** A roster entry or a remark that is set in bold. */
const PROSE = /\b(?:USS|USNS|USCGC|homeported|based)\b|^In addition\b/i;
/** The headings of a roster, which stay within their region. */
const UNIT =
  /\b(?:(?:carrier|cruiser|destroyer|frigate|submarine|escort|ship|group|squadron|wing|unit)s?|task force|CSG|ESG|ARG|MEU|CVW|DESRON)\b/i;

/**
 * The region that a line begins: any name after "In", or a known place alone or after "Near" or the like. It is "" for a
 * heading that is not understood, as that may be a region too, and undefined for a line that stays in the last one.
 */
export function regionBegunBy({ text, isHeading }: Line): string | undefined {
  if (!isHeading || text.length > MAX_HEADING_LENGTH || PROSE.test(text)) return undefined;
  const stated = IN_PLACE.exec(text)?.[1];
  if (stated) return stated;
  const nearby = BY_PLACE.exec(text)?.[1];
  const place = nearby ?? BARE_PLACE.exec(text)?.[1];
  if (place && labelPointOf(place)) return place;
  return UNIT.test(text) && !nearby ? undefined : "";
}
