import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { invalid } from "../../../base/errors.js";
import { MAX_FILE_BYTES, tooLargeFile } from "../limits.js";

export interface SiteFile {
  text: string;
  fileBase64: string;
}

/** How .xlsx, .ods and .xls files start. */
const WORKBOOK_SIGNATURES = ["504b0304", "d0cf11e0"];
const SAVE_AS = 'Save it as "CSV UTF-8", or as GeoJSON in UTF-8.';

export function textOf({ text, fileBase64 }: SiteFile): string {
  if (text && fileBase64) throw invalid("Give text or file_base64, not both.");
  if (/[^\w+/=\s-]/.test(fileBase64)) throw invalid("file_base64 is not base64. Send a file's text as text.");
  const bytes = text ? Buffer.from(text) : Buffer.from(fileBase64, "base64");
  if (bytes.length > MAX_FILE_BYTES) throw invalid(tooLargeFile);
  if (WORKBOOK_SIGNATURES.includes(bytes.toString("hex", 0, 4)))
    throw invalid(`The file is a workbook, such as .xlsx, or a zip archive. ${SAVE_AS}`);
  const decoded = legacyHookDecode(bytes);
  if (!decoded.trim()) throw invalid("The file is empty. Give its contents as text or file_base64.");
  if (decoded.includes("\0"))
    throw invalid(`The file has NUL bytes: it is not text, or is UTF-16 with no byte-order mark. ${SAVE_AS}`);
  const at = decoded.indexOf("\uFFFD");
  if (at < 0) return decoded;
  const line = decoded.slice(0, at).split(/\r\n?|\n/).length;
  throw invalid(`Line ${line} has a character that is not UTF-8, so the file is in another encoding. ${SAVE_AS}`);
}
