import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

/** Reserved too, but they mean nothing on any network, and sample data uses them. */
const DOCUMENTATION = ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20"].map((range) =>
  ipaddr.parseCIDR(range),
);
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
/** Tunnelled addresses belong to real hosts. */
const PUBLIC_RANGES = ["unicast", "6to4", "teredo"];
const LOCAL_NAME = /(^|\.)(localhost|localdomain|local|internal|home\.arpa)\.?$/;

/** True for an IP address or lower-case host name that is private or reserved, and so names no host on the internet. */
export function isReservedHost(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, "");
  if (isIP(bare) === 0) return LOCAL_NAME.test(bare);
  const address = ipaddr.process(bare);
  if (DOCUMENTATION.some((range) => range[0].kind() === address.kind() && address.match(range))) return false;
  return !PUBLIC_RANGES.includes(address.range()) || (address.kind() === "ipv6" && !address.match(GLOBAL_IPV6));
}
