import { z } from "zod";
import type { Clock } from "../base/clock.js";
import { MINUTE_MS, SECOND_MS } from "../base/time.js";
import type { ReadReply } from "./request.js";
import type { Secrets } from "./secrets.js";

const Grant = z.object({ access_token: z.string().min(1), expires_in: z.coerce.number().positive().catch(1800) });

interface Token {
  value: string;
  renewAtMs: number;
}

/** OAuth tokens, one for each provider, in memory only. */
export class Tokens {
  readonly #tokens = new Map<string, Token>();
  readonly #renewing = new Map<string, Promise<Token>>();

  constructor(
    private readonly clock: Clock,
    private readonly secrets: Secrets,
  ) {}

  async get(providerId: string, ask: (read: ReadReply<Token>) => Promise<Token>): Promise<string> {
    const known = this.#tokens.get(providerId);
    if (known && this.clock.now() < known.renewAtMs) return known.value;
    let renewal = this.#renewing.get(providerId);
    if (!renewal) {
      renewal = ask(async (reply) => {
        const grant = await reply.json(Grant);
        this.secrets.add(grant.access_token);
        const token = {
          value: grant.access_token,
          renewAtMs: this.clock.now() + grant.expires_in * SECOND_MS - MINUTE_MS,
        };
        this.#tokens.set(providerId, token);
        return token;
      }).finally(() => this.#renewing.delete(providerId));
      this.#renewing.set(providerId, renewal);
    }
    return (await renewal).value;
  }

  /** Forgets a token that was refused, unless another call has replaced it already. */
  refused(providerId: string, value: string): void {
    if (this.#tokens.get(providerId)?.value === value) this.#tokens.delete(providerId);
  }
}
