import type { UrlOptions } from "../../client/src/index.js";
import { fetchExport } from "./api.js";
import { el, fill } from "./dom.js";
import { asError } from "./poller.js";
import { problem } from "./status.js";

export type Format = NonNullable<UrlOptions["format"]>;
export type UrlOf = (options?: UrlOptions) => string;

const LABELS: Record<Format, string> = { csv: "CSV", ndjson: "NDJSON", geojson: "GeoJSON", parquet: "Parquet" };

/** The request behind a view, and its exports. */
export function requestLinks(urlOf: UrlOf, formats: readonly Format[] = ["csv", "ndjson"]): HTMLElement {
  const address = el("code", {}, urlOf());
  const outcome = el("div", { className: "outcome quiet", role: "status" });
  const link = (label: string, format?: Format): HTMLElement => {
    const href = urlOf({ format });
    // A plain link cannot send the key, and would show a failure as a page of JSON.
    const onclick = (event: Event): void => {
      event.preventDefault();
      fill(outcome, "Downloading…");
      download(href, format ?? "json").then(
        () => fill(outcome),
        (error: unknown) =>
          fill(outcome, problem("The download failed, and nothing was saved.", asError(error).message)),
      );
    };
    return el("a", { href, onclick }, label);
  };
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(address.textContent);
      fill(outcome, "Copied.");
    } catch {
      // A page that is served over plain http has no clipboard.
      getSelection()?.selectAllChildren(address);
      fill(outcome, "The request is selected. Copy it with your keyboard or menu.");
    }
  };
  const links = [link("JSON"), ...formats.map((format) => link(LABELS[format], format))];
  const button = el("button", { type: "button", onclick: copy }, "Copy");
  return el("div", "request", address, el("div", "formats", ...links, button), outcome);
}

async function download(url: string, extension: string): Promise<void> {
  const href = URL.createObjectURL(await (await fetchExport(url)).blob());
  el("a", { href, download: `${new URL(url).pathname.split("/").at(-1)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
