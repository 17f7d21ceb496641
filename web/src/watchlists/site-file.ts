import type { alerts } from "../../../client/src/index.js";
import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { button, counted, failure, outcomeArea, warningList } from "../forms.js";
import type { Site, Terms } from "./draft.js";

const MOST_MIB = 10;

/** Takes a file that is chosen, or dropped anywhere on the page. The server reads it, and nothing is saved yet. */
export function siteFile(terms: Readonly<Terms>, change: (sites: Site[]) => void, closed: AbortSignal): HTMLElement {
  const input = el("input", { type: "file", className: "unseen" });
  const zone = el(
    "label",
    "drop-zone",
    input,
    el("strong", {}, "Drop a spreadsheet, or choose one"),
    el("span", "quiet", "CSV with name, lat and lon, or with place. GeoJSON works too."),
  );
  const outcome = outcomeArea();
  let latest: File | undefined;

  async function read(file: File | undefined): Promise<void> {
    if (!file) return;
    latest = file;
    fill(outcome, el("p", "quiet waiting", `Reading ${file.name}…`));
    try {
      const reply = await api.alerts.readSites({ file_base64: await base64Of(file) }, { signal: closed });
      if (latest === file) offer(file.name, reply);
    } catch (error) {
      if (latest === file) fill(outcome, el("p", "quiet", `${file.name} was not read.`), failure(error));
    }
  }

  function offer(name: string, { sites, problems, truncated, warnings }: alerts.ReadSitesResponse): void {
    const found = counted(sites.length, "site");
    const take = (kept: readonly Site[]): void => {
      const known = new Set(kept.map((site) => JSON.stringify(site)));
      const added = sites.filter((site) => !known.has(JSON.stringify(site)));
      change([...kept, ...added]);
      const leftOut = problems.length > 0 ? `, and left out ${counted(problems.length, "row")}` : "";
      fill(
        outcome,
        el("p", "quiet", `Took ${counted(added.length, "site")} from ${name}${leftOut}.`),
        warningList(warnings),
      );
    };
    if (problems.length === 0 && terms.sites.length === 0) {
      take([]);
      return;
    }
    const summary = truncated
      ? `Reading ${name} stopped after ${problems.length} rows with errors. Mend them, and drop it again.`
      : `${counted(problems.length, "row")} of ${name} cannot be read. Mend the file, or leave ${problems.length === 1 ? "it" : "them"} out.`;
    // After a stop, the sites that were read are only the start of the file.
    const choices = !truncated &&
      sites.length > 0 && [
        button(`Add ${found}`, () => take(terms.sites)),
        terms.sites.length > 0 && button(`Replace all with ${found}`, () => take([])),
      ];
    fill(
      outcome,
      problems.length === 0
        ? el("p", {}, `${name} has ${found}.`)
        : el(
            "div",
            { className: "trouble stack", role: "alert" },
            el("strong", {}, summary),
            el(
              "ul",
              { className: "stack scrolling", tabIndex: 0 },
              ...problems.map(({ message }) => el("li", {}, message)),
            ),
          ),
      warningList(warnings),
      choices && el("div", "actions", ...choices),
    );
  }

  input.onchange = () => {
    void read(input.files?.[0]);
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
  };
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type !== "drop") return;
    const { files } = event.dataTransfer;
    if (files.length > 1) fill(outcome, failure("Drop one file at a time."));
    else void read(files[0]);
    zone.scrollIntoView({ block: "nearest" });
  };
  for (const type of ["dragover", "dragleave", "drop"] as const)
    document.addEventListener(type, onDrag, { signal: closed });
  return el("div", "stack", zone, outcome);
}

/** The bytes go as they are, so that the server finds their encoding. */
async function base64Of(file: File): Promise<string> {
  if (file.size === 0) throw new Error("The file is empty.");
  if (file.size > MOST_MIB * 2 ** 20) throw new Error(`The file is larger than ${MOST_MIB} MiB.`);
  const reader = new FileReader();
  await new Promise((done, fail) => {
    reader.onload = done;
    reader.onerror = () => fail(reader.error);
    reader.readAsDataURL(file);
  });
  return String(reader.result).split(",").at(-1) ?? "";
}
