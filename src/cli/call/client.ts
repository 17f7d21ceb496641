import type { Chunk, Format } from "../../api/exports/formats.js";
import type { Fields } from "../../api/fields.js";

/** Calls one operation, in this process or through a server. Requests and replies are in their JSON form. */
export interface OperationClient {
  call(request: Fields): Promise<Fields>;
  /** A file with every page. It throws rather than end early. */
  exportAs(format: Format, list: string | undefined, request: Fields): AsyncIterable<Chunk>;
  close(): Promise<void>;
}

/** A server, or without one the store that this process opens. */
export interface Target {
  url: string | undefined;
  dataDir: string | undefined;
  sandbox: boolean;
}
