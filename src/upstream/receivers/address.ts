// A caller chooses where alerts are sent, so each address is checked: when it is saved, and at each connection.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import { quoted } from "../../base/errors.js";
import { listSchema, type Setting } from "../../base/settings.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");
/** Names that only a local network answers for, and names of one label. */
const LOCAL_NAME = /(^|\.)(localhost|localdomain|local|internal|home\.arpa)$|^[^.]*$/;

export const allowedHosts: Setting<string[]> = {
  name: "WORLDMON_WEBHOOK_ALLOWED_HOSTS",
  about:
    "Comma-separated hosts, each with a port or without, to which webhooks may go though they are private or use http.",
  schema: listSchema.transform((items, context) =>
    items.map((item) => {
      const host = allowedHostOf(item);
      if (!host) context.addIssue(`${quoted(item)} is not a host, such as hooks.internal or 127.0.0.1:9000.`);
      return host ?? z.NEVER;
    }),
  ),
};

/** Why alerts may not go to this URL, as far as its text shows. The cause never repeats the path, which may be secret. */
export function whyUrlIsRefused(text: string, allowed: readonly string[]): string | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) return "must be an address that starts with https://";
  if (url.username || url.password) return "must not hold a user name or password";
  if (isAllowed(url, allowed)) return undefined;
  const host = hostOf(url);
  const unless = `unless the operator lists its host in ${allowedHosts.name}`;
  if (isIP(host) ? !isPublicAddress(host) : LOCAL_NAME.test(host)) return `must be a public address, ${unless}`;
  return url.protocol === "https:" ? undefined : `must use https, ${unless}`;
}

export function isAllowed(url: URL, allowed: readonly string[]): boolean {
  const host = url.hostname.replace(/\.$/, "");
  return allowed.includes(host) || allowed.includes(`${host}:${url.port || (url.protocol === "https:" ? 443 : 80)}`);
}

/** False for private, loopback, link-local, multicast, reserved and tunnelled addresses, and for what is no address. */
export function isPublicAddress(text: string): boolean {
  if (!isIP(text) || !ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address.kind() === "ipv4") return address.range() === "unicast";
  // A network with only IPv6 reaches IPv4 hosts through this prefix.
  if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join("."));
  return address.range() === "unicast" && address.match(GLOBAL_IPV6);
}

/** Without an IPv6 address's brackets, or a name's final dots. */
function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.+$/g, "");
}

/** As `isAllowed` spells it. */
function allowedHostOf(item: string): string | undefined {
  const [, host, port] = /^(\[.+\]|[^:/?#@*\\]+)(?::(\d+))?$/.exec(isIP(item) === 6 ? `[${item}]` : item) ?? [];
  const url = host && URL.parse(`http://${host}:${port ?? 80}`);
  return url ? url.hostname.replace(/\.$/, "") + (port ? `:${Number(port)}` : "") : undefined;
}
