import { decodeHTMLStrict } from "entities/decode";
import type { z } from "zod";
import { maybeText } from "./records.js";

const BREAKS = /^(p|br|div|li|tr|h[1-6]|pre|blockquote)$/;
const UNSEEN = /^(script|style)$/;

/** For text with entities but no markup. A "<" is itself, and so is an "&" that no ";" closes, as in "R&D". */
export const decodeEntities = (text: string): string => decodeHTMLStrict(text);

/** A title or a name, which providers often pass on as they found it in a web page. */
export const maybeTitle: z.ZodType<string> = maybeText.transform((text) => decodeEntities(text).trim());

/** Loads the parser, and gives a function that turns HTML into text with a line for each paragraph. */
export async function plainTextReader(): Promise<(html: string) => string> {
  const { Parser } = await import("htmlparser2");
  return (html) => {
    let text = "";
    let isUnseen = false;
    const atTag = (name: string, opens: boolean): void => {
      if (BREAKS.test(name)) text += "\n";
      if (UNSEEN.test(name)) isUnseen = opens;
    };
    new Parser({
      onopentagname: (name) => atTag(name, true),
      onclosetag: (name) => atTag(name, false),
      ontext(part) {
        if (!isUnseen) text += part.replace(/\s/g, " ");
      },
    }).end(html);
    return text.replace(/\s+/g, (gap) => (gap.includes("\n") ? "\n" : " ")).trim();
  };
}
