import { crc32 } from "node:zlib";

/**
 * UTF-8 held in a string, a character to a byte, with a checksum. Joining these copies nothing and reads nothing again.
 * A Buffer for each reply would count as memory outside the heap, and bring on a full collection every 64 MB.
 */
export class Octets {
  text = "";
  checksum = 0;

  static of(unicode: string): Octets {
    const bytes = Buffer.from(unicode);
    const octets = new Octets();
    octets.text = bytes.toString("latin1");
    octets.checksum = crc32(bytes);
    return octets;
  }

  append({ text, checksum }: Pick<Octets, "text" | "checksum">): void {
    this.text += text;
    // Each step is one to one, so a change in any one part changes the whole, and order counts.
    const mixed = Math.imul(this.checksum ^ checksum, 0x9e3779b1);
    this.checksum = mixed ^ (mixed >>> 15);
  }

  toBuffer(): Buffer {
    return Buffer.from(this.text, "latin1");
  }
}
