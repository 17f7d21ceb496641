import { Socket } from "node:net";
import type { buildConnector, Dispatcher } from "undici";
import { z } from "zod";
import type { Settings } from "../base/settings.js";
import { SECOND_MS } from "../base/time.js";

/** Node's own 250 ms for each of a host's addresses drops a distant IPv4 one, and then fails where there is no IPv6. */
const CONNECT_OPTIONS = { autoSelectFamilyAttemptTimeout: 2 * SECOND_MS };

/** undici's timers are coarse. This keeps them from firing before the deadline, which gives the clearer failure. */
const TIMER_MARGIN_MS = 2 * SECOND_MS;

const MAX_FRAME_BYTES = 2 ** 20;

/** Connection pools, direct or through the proxy. undici fixes its connect timeout by pool, so each deadline has its own. */
export class Agents {
  readonly #agents = new Map<string, Dispatcher>();
  readonly #sockets = new Set<Socket>();

  constructor(private readonly settings: Settings) {}

  async for(target: URL, deadlineMs: number): Promise<Dispatcher> {
    // undici is slow to load, and a server that answers from its store does not need it yet.
    const undici = await import("undici");
    const key = `${isLoopback(target)} ${deadlineMs}`;
    const known = this.#agents.get(key);
    if (known) return known;

    const timeout = deadlineMs + TIMER_MARGIN_MS;
    const limits = { ...CONNECT_OPTIONS, timeout };
    const connect = this.#tracking(undici.buildConnector(limits));
    const options = {
      connect,
      headersTimeout: timeout,
      bodyTimeout: timeout,
      webSocket: { maxPayloadSize: MAX_FRAME_BYTES },
    };
    const agent = isLoopback(target)
      ? new undici.Agent(options)
      : new undici.EnvHttpProxyAgent({
          ...options,
          ...proxiesOf(this.settings),
          // The two steps through a proxy: opening the tunnel, and the provider's TLS handshake inside it.
          clientFactory: (origin) => new undici.Pool(origin, options),
          requestTls: limits,
        });
    this.#agents.set(key, agent);
    return agent;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
    // An agent leaves a socket that is still connecting, which would keep the process alive until its timeout.
    for (const socket of this.#sockets) socket.destroy(new Error("the server is shutting down"));
  }

  /** Not an AbortSignal for all sockets: Node 20 keeps each one's listener, and so the socket, after it closes. */
  #tracking(connect: buildConnector.connector): buildConnector.connector {
    return (options, callback) => {
      const socket: unknown = connect(options, callback);
      if (socket instanceof Socket) this.#sockets.add(socket.once("close", () => this.#sockets.delete(socket)));
    };
  }
}

function proxiesOf(settings: Settings): { httpProxy?: string; httpsProxy?: string; noProxy?: string } {
  const variable = (name: string): string | undefined =>
    [name.toLowerCase(), name]
      .map((spelling) => settings.text({ name: spelling, about: "", schema: z.unknown() }))
      .find(Boolean);
  return { httpProxy: variable("HTTP_PROXY"), httpsProxy: variable("HTTPS_PROXY"), noProxy: variable("NO_PROXY") };
}

/** Such an address is never reached through a proxy. */
function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
