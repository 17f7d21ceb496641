import type { ClientOptions, Fields, FollowOptions, Route } from "./operation.js";
import { watch } from "./watch.js";

/** The records of a change log, one by one. The watch keeps the place, and resumes from it. */
export async function* follow(
  client: ClientOptions,
  route: Route,
  list: string,
  fields: Fields,
  options: FollowOptions<Fields>,
): AsyncGenerator<unknown, void> {
  for await (const page of watch(client, route, fields, options)) {
    for (const record of page[list] as unknown[]) {
      if (options.signal?.aborted) return;
      yield record;
    }
    // Only now has the caller handled the whole page, so a cursor saved here skips nothing.
    await options.onPage?.(page);
  }
}
