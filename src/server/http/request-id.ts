import { randomBytes } from "node:crypto";

const PLAIN = /^[\w.:=/+-]{1,128}$/;
const DIGITS = 32;
const DRAWN_AT_ONCE = 128;

let drawn = "";

/** The caller's own id if it is plain, else 128 random bits. A UUID costs several times as much to write out. */
export function requestIdFor(given: string | string[] | undefined): string {
  if (typeof given === "string" && PLAIN.test(given)) return given;
  drawn ||= randomBytes((DRAWN_AT_ONCE * DIGITS) / 2).toString("hex");
  const id = drawn.slice(0, DIGITS);
  drawn = drawn.slice(DIGITS);
  return id;
}
