import { Slice } from "../base/slices.js";

/** JSON.parse takes under a millisecond for this many characters. */
const PIECE_LENGTH = 2 ** 16;
/** Each level reads a piece's length ahead again, so anything deeper is parsed whole. */
const MAX_DEPTH = 8;

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');
const SPACE = /[ \t\r\n]*/y;

/** Gives what JSON.parse gives, and lets requests through meanwhile. A large list or object is parsed member by member. */
export async function parseJsonInSlices(text: string): Promise<unknown> {
  if (text.length <= PIECE_LENGTH) return JSON.parse(text);
  const slice = new Slice();
  let at = 0;

  const peek = (): string | undefined => {
    SPACE.lastIndex = at;
    if (SPACE.test(text)) at = SPACE.lastIndex;
    return text[at];
  };
  const skip = (mark: string): void => {
    if (peek() !== mark) throw new SyntaxError(`Expected ${mark} at position ${at}`);
    at++;
  };
  const parseUpTo = (end: number): unknown => {
    const piece = text.slice(at, end);
    at = end;
    return JSON.parse(piece);
  };

  async function parseMembers(depth: number): Promise<unknown> {
    const close = text[at++] === "[" ? "]" : "}";
    const members: unknown[] = [];
    while (peek() !== close) {
      if (members.length > 0) skip(",");
      const name = close === "}" ? parseUpTo(endOfValue(text, at)) : "";
      if (typeof name !== "string") throw new SyntaxError(`Expected a name before position ${at}`);
      if (close === "}") skip(":");
      const end = endOfValue(text, at, depth < MAX_DEPTH && opensMembers(peek()) ? PIECE_LENGTH : undefined);
      const value = end < 0 ? await parseMembers(depth + 1) : parseUpTo(end);
      members.push(close === "}" ? [name, value] : value);
      if (slice.spent()) await slice.next();
    }
    at++;
    return close === "}" ? Object.fromEntries(members as [string, unknown][]) : members;
  }

  if (!opensMembers(peek())) return JSON.parse(text);
  const value = await parseMembers(1);
  if (peek() !== undefined) throw new SyntaxError(`Unexpected text at position ${at}`);
  return value;
}

function opensMembers(mark: string | undefined): boolean {
  return mark === "[" || mark === "{";
}

/** The index of the mark that follows a value, or -1 if the value is longer than `maxLength`. It checks no syntax. */
function endOfValue(text: string, start: number, maxLength = text.length): number {
  const stop = Math.min(start + maxLength, text.length);
  let depth = 0;
  for (let at = start; at < stop; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      for (at++; at < stop && text.charCodeAt(at) !== QUOTE; at++) if (text.charCodeAt(at) === BACKSLASH) at++;
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) depth++;
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) {
      if (depth-- === 0) return at;
    } else if (depth === 0 && (code === COMMA || code === COLON)) return at;
  }
  return stop === text.length ? stop : -1;
}
