/** UTF-8, or the UTF-16 that some providers send and Windows PowerShell writes. A byte-order mark is dropped. */
export function decodeText(bytes: Buffer): string {
  const mark = bytes.toString("hex", 0, 2);
  const isLittle = mark === "fffe" || /^(?!00)..00$/.test(mark);
  const isBig = mark === "feff" || /^00..$/.test(mark);
  return new TextDecoder(isLittle ? "utf-16le" : isBig ? "utf-16be" : "utf-8").decode(bytes);
}
