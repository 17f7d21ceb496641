import { Slice } from "../../base/slices.js";

let line: Promise<void> = Promise.resolve();

/** All exports together hold one place among the bulk work, so that many of them do not hold up a provider's load. */
export class ExportSlice extends Slice {
  override next(): Promise<void> {
    line = line.then(() => super.next());
    return line;
  }
}
