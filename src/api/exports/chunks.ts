import type { Chunk, ExportPage, Writer } from "./formats.js";
import { ExportSlice } from "./slice.js";

/** One page of a file, made in slices so that other callers are served meanwhile. */
export async function* chunksOf(writer: Writer, page: ExportPage): AsyncGenerator<Chunk> {
  const slice = new ExportSlice();
  await slice.next();
  let text = "";
  for (const piece of writer.page(page)) {
    if (typeof piece === "string") text += piece;
    else yield piece;
    if (slice.spent()) await slice.next();
  }
  if (text) yield text;
}
