import { AsyncLocalStorage } from "node:async_hooks";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, UsageError } from "../../base/errors.js";
import { isoSecond } from "../../base/time.js";
import { VERSION } from "../../base/version.js";
import type { AnyFeed } from "../../feeds/feed.js";
import type { LoadParts } from "../../feeds/load.js";
import type { Incoming, Outgoing, Transport } from "../../upstream/transport.js";
import { learnTokens, redactedBody, redactedUrl } from "./redact.js";

interface Exchange {
  request: Outgoing;
  reply: Incoming;
  chunks: Uint8Array[];
  isWhole: boolean;
}

/** Saves replies as DIR/<provider>/<file>, listed in DIR/<provider>/captures.json. Request headers and bodies are not saved. */
export class Recorder {
  /** A transport is not told which feed is asking. */
  readonly #exchanges = new AsyncLocalStorage<Exchange[]>();
  readonly #capturesByProvider = new Map<string, object[]>();

  private constructor(private readonly directory: string) {}

  /** Fails now, before any quota is spent on replies that could not be kept. */
  static async open(directory: string): Promise<Recorder> {
    const names = await writingTo(directory, async () => {
      await mkdir(directory, { recursive: true, mode: 0o700 });
      return readdir(directory);
    });
    if (names.length > 0) throw new UsageError(`${directory} is not empty. Give --record a new directory.`);
    return new Recorder(directory);
  }

  wrap(transport: Transport): Transport {
    return {
      close: () => transport.close(),
      send: async (request) => {
        const reply = await transport.send(request);
        const exchange: Exchange = { request, reply, chunks: [], isWhole: false };
        this.#exchanges.getStore()?.push(exchange);
        return { ...reply, body: copyBody(exchange) };
      },
    };
  }

  /** Saves the replies that `work` receives. A provider's feeds must be recorded one at a time. */
  async record<Result>(feed: AnyFeed, parts: LoadParts, work: () => Promise<Result>): Promise<Result> {
    const exchanges: Exchange[] = [];
    const result = await this.#exchanges.run(exchanges, work);
    if (exchanges.length > 0) await writingTo(this.directory, () => this.#save(feed, exchanges, parts));
    return result;
  }

  async #save(
    { id, provider }: AnyFeed,
    exchanges: Exchange[],
    { secrets, clock, settings }: LoadParts,
  ): Promise<void> {
    const redact = (text: string): string => secrets.redact(text, provider.id);
    const folder = join(this.directory, provider.id);
    const captures = this.#capturesByProvider.get(provider.id) ?? [];
    this.#capturesByProvider.set(provider.id, captures);
    await mkdir(folder, { recursive: true });
    for (const { request, chunks } of exchanges)
      if (request.body?.includes("grant_type")) learnTokens(Buffer.concat(chunks), secrets);
    for (const [index, { request, reply, chunks, isWhole }] of exchanges.entries()) {
      const received = { body: Buffer.concat(chunks), contentType: redact(reply.headers["content-type"] ?? "") };
      const { body, contentType } = redactedBody(received, isWhole, redact);
      const name = id.slice(provider.id.length + 1).replace(/[^\w-]/g, "-");
      const file = `${name}-${index + 1}.${extensionOf(contentType)}`;
      await writeFile(join(folder, file), body);
      captures.push({
        file,
        method: request.method,
        url: redactedUrl(request.url, redact),
        status: reply.status,
        content_type: contentType,
        kind: settings.sandbox ? "sample" : isWhole ? "recorded" : "recorded-trimmed",
        source: `worldmon doctor ${VERSION}, ${isoSecond(clock.now())}`,
        note: `Feed ${id}.${isWhole ? "" : " The body was not read to its end."}`,
      });
    }
    await writeFile(join(folder, "captures.json"), `${JSON.stringify(captures, null, 2)}\n`);
  }
}

async function* copyBody(exchange: Exchange): AsyncIterable<Uint8Array> {
  for await (const chunk of exchange.reply.body) {
    exchange.chunks.push(chunk);
    yield chunk;
  }
  exchange.isWhole = true;
}

/** A web page is saved as text, so that opening it runs nothing. */
function extensionOf(contentType: string): string {
  if (/^text\/(?!csv|xml)|html/.test(contentType)) return "txt";
  return /json|csv|xml|\bzip/.exec(contentType)?.[0] ?? "bin";
}

async function writingTo<Result>(directory: string, write: () => Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    throw new UsageError(`Cannot record to ${directory}: ${messageOf(error)}`);
  }
}
