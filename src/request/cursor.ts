import { createHmac, createSecretKey, hash, type KeyObject, randomBytes, timingSafeEqual } from "node:crypto";
import { invalid } from "../base/errors.js";
import type { Position } from "../base/order.js";
import type { Documents } from "../store/store.js";
import { transact } from "../store/transact.js";

export interface Cursor {
  /** The next page starts after this. */
  after: Position;
  /** The provider that the walk began with, where several could answer. */
  via?: string;
  /** Whatever else the list needs to go on. */
  state?: string | number;
}

const SIGNATURE_LENGTH = 16;
const SECRET = { collection: "secrets", id: "cursor" };

/** Signs cursors together with their operation and filters, so that one cannot be used with any others. */
export class Cursors {
  readonly #key: KeyObject;

  private constructor(private readonly secret: string) {
    this.#key = createSecretKey(secret, "utf8");
  }

  /** The secret lives in the store, so cursors outlive a restart and work on every node. */
  static async open(documents: Documents): Promise<Cursors> {
    const secret = await transact(documents, [SECRET], (transaction) => {
      if (transaction.get(SECRET) === undefined) transaction.set(SECRET, randomBytes(32).toString("hex"));
      return String(transaction.get(SECRET));
    });
    return new Cursors(secret);
  }

  write({ after, via, state }: Cursor, query: string): string {
    const payload = Buffer.from(JSON.stringify([after, via, state])).toString("base64url");
    return payload + this.#sign(payload, query);
  }

  /** `legacyQueries` gives the texts that the first release may have signed for this request, with a prefixed SHA-3 hash. */
  read(text: string, query: string, legacyQueries: () => string[] = () => []): Cursor {
    const payload = text.slice(0, -SIGNATURE_LENGTH);
    const given = Buffer.from(text.slice(-SIGNATURE_LENGTH));
    const matches = (digest: string): boolean =>
      given.length === SIGNATURE_LENGTH && timingSafeEqual(given, Buffer.from(digest.slice(0, SIGNATURE_LENGTH)));
    const matchesLegacy = (old: string): boolean =>
      matches(hash("sha3-256", `${this.secret} ${payload} ${old}`, "base64url"));
    if (!matches(this.#sign(payload, query)) && !legacyQueries().some(matchesLegacy)) {
      throw invalid(
        "cursor was not issued for this operation and these filters. Keep the filters unchanged, or start again without it.",
      );
    }
    const json = Buffer.from(payload, "base64url").toString();
    const [after, via, state] = JSON.parse(json) as [Position, string | null, string | number | null];
    return { after, via: via ?? undefined, state: state ?? undefined };
  }

  #sign(payload: string, query: string): string {
    return createHmac("sha256", this.#key).update(`${payload} ${query}`).digest("base64url").slice(0, SIGNATURE_LENGTH);
  }
}
