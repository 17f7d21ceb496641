import { once } from "node:events";
import type { ServerResponse } from "node:http";
import type { Transform } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { constants, createBrotliCompress, createGzip } from "node:zlib";
import { MINUTE_MS } from "../../base/time.js";
import type { Coding } from "./negotiation.js";

const STALLED_AFTER_MS = MINUTE_MS;

// Quick settings and small windows, as many long files may be under way. Each write is flushed.
const COMPRESSORS: Record<Coding, () => Transform> = {
  gzip: () => createGzip({ level: 2, flush: constants.Z_SYNC_FLUSH }),
  br: () =>
    createBrotliCompress({
      flush: constants.BROTLI_OPERATION_FLUSH,
      params: { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_LGWIN]: 18 },
    }),
};

/** The body of a long reply, compressed or not, sent no faster than the client takes it. */
export class Download {
  readonly #compressor: Transform | undefined;
  readonly #compressed: Buffer[] = [];

  constructor(
    private readonly response: ServerResponse,
    coding: Coding | undefined,
  ) {
    this.#compressor = coding && COMPRESSORS[coding]().on("data", (bytes: Buffer) => this.#compressed.push(bytes));
  }

  /** Resolves when the chunk has left for the client, or the client has left, so that no more than one is ever held. */
  async write(chunk: string | Uint8Array): Promise<void> {
    const compressor = this.#compressor;
    if (!compressor) return this.#send(chunk);
    await new Promise((resolve) => compressor.write(chunk, resolve));
    // Its output may follow the callback.
    await nextTurn();
    return this.#send(Buffer.concat(this.#compressed.splice(0)));
  }

  async end(): Promise<void> {
    if (this.#compressor) await once(this.#compressor.end(), "end");
    await this.#send(Buffer.concat(this.#compressed));
    this.response.end();
  }

  close(): void {
    this.#compressor?.destroy();
  }

  #send(chunk: string | Uint8Array): Promise<void> {
    const { response } = this;
    return new Promise((resolve) => {
      const stalled = setTimeout(() => response.destroy(new Error("the client stopped reading")), STALLED_AFTER_MS);
      const done = (): void => {
        clearTimeout(stalled);
        response.removeListener("close", done);
        resolve();
      };
      response.once("close", done).write(chunk, done);
    });
  }
}
