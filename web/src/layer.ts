import type { core, PagedOperation } from "../../client/src/index.js";
import type { Span } from "./address.js";
import { readExport } from "./api.js";
import type { Box } from "./geometry.js";
import type { Loaded } from "./poller.js";
import type { Format, UrlOf } from "./request-links.js";

/** What the view asks of a layer. */
export interface Question {
  range: Span;
  /** Unset for the whole world. */
  box: Box | undefined;
  asOf: number | undefined;
  isLive: boolean;
}

/** One record, as the map shows it. */
export interface Item {
  id: string;
  title: string;
  location?: core.GeoCoordinates | undefined;
  /** A whole country is shaded by this score, in place of a mark. */
  shade?: { country: string; score: number | undefined };
  size?: number;
  heading?: number | undefined;
  /** Those with no value are left out. */
  facts: Record<string, string | undefined>;
  link?: string;
}

export interface LayerData extends Loaded {
  items: Item[];
  /** False when there are more than the map draws. */
  isWhole: boolean;
  /** Changes when the layer must be read again. */
  version: string;
}

/** A layer that is polled. Events are not among these. */
export interface Layer {
  id: string;
  name: string;
  about: string;
  /** An SVG path in a square of 24. */
  mark: string;
  /** False when it would have to pass off the present as the past. */
  canShow(question: Question): boolean;
  everyMs: number;
  formats: readonly Format[];
  urlOf(question: Question): UrlOf;
  load(question: Question, signal: AbortSignal, last: LayerData | undefined): Promise<LayerData>;
}

const MOST_ITEMS = 10_000;

type Page = Loaded & { pagination?: core.PaginationResponse | undefined };

/** A layer that polls its list's first page, which costs a 304, and reads the rest only when that has changed. */
export function pagedLayer<Request, Reply extends Page, Record extends { id: string }>(
  operation: PagedOperation<Request, Reply>,
  layer: Omit<Layer, "urlOf" | "load" | "formats"> & {
    request(question: Question): NoInfer<Request>;
    records(reply: Reply): Record[];
    item(record: Record): Omit<Item, "id">;
  },
): Layer {
  const itemOf = (record: Record): Item => ({ id: record.id, ...layer.item(record) });
  const urlOf =
    (question: Question): UrlOf =>
    (options) =>
      operation.url(layer.request(question), options);
  return {
    ...layer,
    formats: ["csv", "ndjson", "geojson"],
    urlOf,
    async load(question, signal, last) {
      const page = await operation(layer.request(question), { signal });
      const version = JSON.stringify(page);
      if (version === last?.version) return last;
      if (!page.pagination?.has_more)
        return { items: layer.records(page).map(itemOf), isWhole: true, sources: page.sources, version };
      const all = await readExport<Record>(urlOf(question)({ format: "ndjson" }), MOST_ITEMS, signal);
      const states = new Map(all.sources.split(", ").map((pair) => pair.split("=") as [string, core.Source["state"]]));
      const sources = page.sources.map((source) => ({ ...source, state: states.get(source.provider) ?? source.state }));
      // Trouble beyond the first page can pass with no change to that page.
      const isAlike = sources.every(({ state }, index) => state === page.sources[index]?.state);
      return { items: all.records.map(itemOf), isWhole: all.isWhole, sources, version: isAlike ? version : "" };
    },
  };
}
