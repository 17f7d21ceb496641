import { lookup, Resolver } from "node:dns/promises";
import { ExpectedError } from "../../base/errors.js";
import { SECOND_MS } from "../../base/time.js";
import { allowedHosts, isPublicAddress } from "./address.js";

/** Gives a name's addresses. `isAllowed` says that the operator has listed it. */
export type Resolve = (host: string, isAllowed: boolean) => Promise<string[]>;

export class PrivateAddressError extends ExpectedError {}

/**
 * The system's look-up reads the hosts file, which an operator's own names may need. But it takes one of a few shared
 * threads, so a caller's name, whose name server may hang, is asked of DNS directly.
 */
export const systemResolve: Resolve = async (host, isAllowed) => {
  if (isAllowed) return (await lookup(host, { all: true })).map(({ address }) => address);
  const resolver = new Resolver({ timeout: 2 * SECOND_MS, tries: 2 });
  const [v4, v6] = await Promise.allSettled([resolver.resolve4(host), resolver.resolve6(host)]);
  if (v4.status === "rejected" && v6.status === "rejected") throw v4.reason;
  return [v4, v6].flatMap((answer) => (answer.status === "fulfilled" ? answer.value : []));
};

/** The addresses to connect to. One private address refuses them all. */
export async function checkedAddresses(host: string, isAllowed: boolean, resolve: Resolve): Promise<string[]> {
  const addresses = await resolve(host, isAllowed);
  if (addresses.length === 0) throw Object.assign(new Error("no address"), { code: "ENODATA" });
  if (isAllowed || addresses.every(isPublicAddress)) return addresses;
  throw new PrivateAddressError(
    `the host resolves to an address that is not public, and is not in ${allowedHosts.name}`,
  );
}
