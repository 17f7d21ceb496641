import { Failure } from "../upstream/failure.js";

/**
 * Reads XML into plain objects whose values are all text, with attributes as `@name`. Elements named in `repeated`
 * are always lists, so that one item and many read alike. Those at the paths in `unparsed`, such as
 * `feed.entry.summary`, keep their markup as text.
 */
export async function parseXml(text: string, repeated: readonly string[], unparsed: string[] = []): Promise<unknown> {
  if (/^\s*<(?:!doctype )?html/i.test(text)) throw new Failure("unreadable", "answered with a web page, not XML");
  const { XMLParser, XMLValidator } = await import("fast-xml-parser");
  // The parser alone would make what it could of a document that is cut short.
  if (XMLValidator.validate(text.trim()) !== true) throw new Failure("unreadable", "answered with broken XML");
  return new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "@",
    parseTagValue: false,
    htmlEntities: true,
    stopNodes: unparsed,
    isArray: (name) => repeated.includes(name),
  }).parse(text);
}
