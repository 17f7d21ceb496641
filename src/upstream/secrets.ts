const MAX_SECRETS = 500;
const SHORTEST_PIECE = 4;
/** Anything shorter, such as a local model's placeholder key, may also be an ordinary word. */
const SHORTEST_DISTINCT = 8;

/** Every secret that the process knows, so that text from outside can be cleaned before it is shown or kept. */
export class Secrets {
  #spellings: string[] = [];
  /** The short secrets that only these providers are sent, and so only they can repeat. */
  readonly #shortByProvider = new Map<string, string[]>();

  /** `sentTo` holds the ids of the providers whose credential it is, where those are known. */
  add(secret: string, sentTo: readonly string[] = []): void {
    if (secret.length < SHORTEST_DISTINCT && sentTo.length > 0) {
      for (const id of sentTo)
        this.#shortByProvider.set(id, [...(this.#shortByProvider.get(id) ?? []), ...spellingsOf(secret)]);
      return;
    }
    // Tokens arrive for as long as the process runs. The first entries are the configured secrets, which must stay.
    this.#spellings = [...new Set([...this.#spellings, ...spellingsOf(secret)])];
    this.#spellings.splice(MAX_SECRETS / 2, Math.max(0, this.#spellings.length - MAX_SECRETS));
  }

  /** Name the provider that the text is from, if it is known, and other providers' short secrets are not looked for. */
  redact(text: string, providerId?: string): string {
    const short = [...this.#shortByProvider].flatMap(([id, own]) => (!providerId || id === providerId ? own : []));
    const spellings = [...this.#spellings, ...short];
    const longestFirst = spellings.filter((secret) => text.includes(secret)).sort((a, b) => b.length - a.length);
    const clean = longestFirst.reduce(without, text);
    // An adapter shortens what it quotes before this sees it, and the cut can fall inside a secret.
    return clean
      .split("…")
      .map((part, index, parts) => (index < parts.length - 1 ? withoutPieceAtEnd(part, spellings) : part))
      .join("…");
  }
}

function spellingsOf(secret: string): string[] {
  const escaped = [encodeURIComponent(secret), new URLSearchParams({ s: secret }).toString().slice(2)];
  const inJson = JSON.stringify(secret).slice(1, -1);
  // PHP escapes the slashes in its JSON.
  return [...new Set([secret, ...escaped, inJson, inJson.replaceAll("/", "\\/")])].filter(Boolean);
}

function without(text: string, secret: string): string {
  if (secret.length >= SHORTEST_PIECE || !/^[a-z\d]+$/i.test(secret)) return text.replaceAll(secret, "KEY");
  // So few letters inside a longer word are there by chance. An escape such as %20 or \n is not part of the word.
  const start = /(?:(?<![A-Za-z\d])|(?<=%[\dA-Fa-f]{2}|\\[a-z]|\\u[\dA-Fa-f]{4}))/.source;
  return text.replace(new RegExp(`${start}${secret}(?![A-Za-z\\d])`, "g"), "KEY");
}

function withoutPieceAtEnd(text: string, spellings: readonly string[]): string {
  let longest = 0;
  for (const secret of spellings) {
    if (secret.length <= SHORTEST_PIECE) continue;
    const start = secret.slice(0, SHORTEST_PIECE);
    for (let at = text.indexOf(start, text.length - secret.length); at >= 0; at = text.indexOf(start, at + 1))
      if (secret.startsWith(text.slice(at))) longest = Math.max(longest, text.length - at);
  }
  return longest > 0 ? `${text.slice(0, -longest)}KEY` : text;
}
