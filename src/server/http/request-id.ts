import { randomBytes } from "node:crypto";

const PLAIN = /^[\w.:=/+-]{1,128}$/;
const DIGITS = 32;
const IDS_PER_BATCH = 128;

let unusedDigits = "";

/** The caller's own id if it is plain, else 128 random bits. A UUID costs several times as much to write out. */
export function requestIdFor(given: string | string[] | undefined): string {
  if (typeof given === "string" && PLAIN.test(given)) return given;
  unusedDigits ||= randomBytes((IDS_PER_BATCH * DIGITS) / 2).toString("hex");
  const id = unusedDigits.slice(0, DIGITS);
  unusedDigits = unusedDigits.slice(DIGITS);
  return id;
}
