import { type Client, routes } from "../../gen/client/index.js";
import { call, pages } from "./call.js";
import { follow } from "./follow.js";
import type {
  CallOptions,
  ClientOptions,
  Fields,
  FollowOptions,
  Route,
  UrlOptions,
  WatchOptions,
} from "./operation.js";
import { urlOf } from "./request.js";
import { watch } from "./watch.js";

/** Makes a client. It holds no connection, so it needs no closing. */
export function createClient(options: ClientOptions): Client {
  if (typeof options?.baseUrl !== "string")
    throw new TypeError('createClient needs a baseUrl, such as "http://127.0.0.1:8787".');
  return mapValues(routes, (domain) => mapValues(domain, (route) => operationOf(options, route))) as unknown as Client;
}

function operationOf(client: ClientOptions, route: Route): object {
  const operation = (fields: Fields = {}, options: CallOptions = {}) => call(client, route, fields, options);
  if (route.verb !== "GET") return operation;
  const { logList } = route;
  return Object.assign(operation, {
    url: (fields: Fields = {}, { format, list }: UrlOptions = {}) =>
      urlOf(client, route, { ...fields, _format: format, _list: list }),
    pages: (fields: Fields = {}, options: CallOptions = {}) => pages(client, route, fields, options),
    watch: (fields: Fields = {}, options: WatchOptions = {}) => watch(client, route, fields, options),
    ...(logList && {
      follow: (fields: Fields = {}, options: FollowOptions<Fields> = {}) =>
        follow(client, route, logList, fields, options),
    }),
  });
}

function mapValues<From, To>(record: Readonly<Record<string, From>>, map: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));
}
