import type { IncomingMessage } from "node:http";
import type { Addresses } from "./addresses.js";

/** Caches a connection's last key and client address, so that its next request needs no hashing or parsing. */
export class Connection {
  #key = "";
  #keyId: string | undefined;
  #forwardedFor: string | undefined;
  #account: string | undefined;

  /** The id of the key, if it is the one last sent. */
  idOf(key: string): string | undefined {
    // In constant time, because a proxy sends many callers down one connection.
    let difference = key.length ^ this.#key.length;
    for (let at = 0; at < key.length; at++) difference |= key.charCodeAt(at) ^ this.#key.charCodeAt(at);
    return difference === 0 ? this.#keyId : undefined;
  }

  remember(key: string, id: string): void {
    this.#key = key;
    this.#keyId = id;
  }

  /** The name under which requests without a valid key are counted. */
  accountOf(request: IncomingMessage, addresses: Addresses): string {
    const forwardedFor = request.headers["x-forwarded-for"]?.toString();
    if (this.#account === undefined || forwardedFor !== this.#forwardedFor) {
      this.#forwardedFor = forwardedFor;
      this.#account = `address:${addresses.clientOf(request)}`;
    }
    return this.#account;
  }
}

const connections = new WeakMap<object, Connection>();

export function connectionOf({ socket }: IncomingMessage): Connection {
  let connection = connections.get(socket);
  if (!connection) {
    connection = new Connection();
    connections.set(socket, connection);
  }
  return connection;
}
