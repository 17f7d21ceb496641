export interface Outgoing {
  url: URL;
  method: "GET" | "POST";
  headers: Record<string, string>;
  body: string | undefined;
  direct: boolean;
  /** The time allowed for the whole exchange, after which the signal is aborted. */
  deadlineMs: number;
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string | undefined>;
  /** Decompressed. */
  body: AsyncIterable<Uint8Array>;
}

/** One HTTP exchange: over the network, or answered by the sandbox. Aborting the signal frees it. */
export interface Transport {
  send(request: Outgoing): Promise<Incoming>;
  close(): Promise<void>;
}
