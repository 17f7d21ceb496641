import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import proxyAddr from "proxy-addr";

/** True for an address, or a range such as 10.0.0.0/8. */
export function isAddressRange(text: string): boolean {
  const [, address = "", bits = "0"] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

/** Finds whom a request came from. */
export class Addresses {
  readonly #isTrusted: (address: string, hop: number) => boolean;

  constructor(trustedProxies: readonly string[]) {
    // proxy-addr refuses a prefix of 0 bits, so such a range is given as its two halves.
    const halvesOf = (range: string): string[] =>
      range.includes(":") ? ["::/1", "8000::/1"] : ["0.0.0.0/1", "128.0.0.0/1"];
    this.#isTrusted = proxyAddr.compile(
      trustedProxies.flatMap((range) => (/\/0+$/.test(range) ? halvesOf(range) : range)),
    );
  }

  /** An IPv4 address or an IPv6 /64. X-Forwarded-For is read from the right, as far as trusted proxies wrote it. */
  clientOf(request: IncomingMessage): string {
    const hops = proxyAddr.all(request).map(plainAddress);
    const client = hops.find((hop, index) => !hop || !hops[index + 1] || !this.#isTrusted(hop, index));
    return client ? networkOf(client) : "unknown";
  }
}

/** Without the port, brackets or zone that some proxies add. */
function plainAddress(text = ""): string | undefined {
  const address = text
    .trim()
    .replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, "$1$3")
    .replace(/%.*/, "");
  return isIP(address) ? address : undefined;
}

function networkOf(text: string): string {
  const address = ipaddr.process(text);
  if (!(address instanceof ipaddr.IPv6)) return address.toString();
  return `${address.toNormalizedString().split(":", 4).join(":")}::/64`;
}
