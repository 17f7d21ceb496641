import { localCaller } from "../../api/caller.js";
import type { Described } from "../../api/describe/catalog.js";
import { chunksOf } from "../../api/exports/chunks.js";
import { FORMATS } from "../../api/exports/formats.js";
import { chooseList } from "../../api/exports/lists.js";
import { walkPages } from "../../api/exports/walk.js";
import type { Fields } from "../../api/fields.js";
import { bindJson } from "../../api/json/binding.js";
import { encodeReply } from "../../api/json/wire.js";
import { createApp } from "../../app.js";
import { invalid } from "../../base/errors.js";
import type { Environment } from "../../base/settings.js";
import { MINUTE_MS } from "../../base/time.js";
import { defaultTiming } from "../../base/timing.js";
import { pageRequest } from "../../server/http/export.js";
import { storeFlags } from "../command.js";
import type { OperationClient, Target } from "./client.js";

// A server can answer `warming_up` and keep fetching. This process exits after one answer, so it waits for the fetch.
const WAIT_MS = 10 * MINUTE_MS;

export async function localClient(
  { method, route }: Described,
  flags: Target,
  environment: Environment,
): Promise<OperationClient> {
  const { sandbox, dataDir = storeFlags(environment)["data-dir"].default } = flags;
  const timing = { ...defaultTiming, coldWaitMs: WAIT_MS, refreshWaitMs: WAIT_MS, paced: !sandbox, background: false };
  const app = await createApp({ environment, sandbox, dataDir, timing });
  const served = () => {
    const operation = app.operations.find((candidate) => candidate.route.path === route.path);
    if (!operation) throw invalid(`${route.path} is declared, but has no service.`);
    return operation;
  };
  return {
    async call(request) {
      const { reply } = await app.pipeline.answer(served(), () => bindJson(method.input, request), localCaller);
      return JSON.parse(encodeReply(method.output, reply).toString()) as Fields;
    },
    async *exportAs(format, listName, request) {
      const list = chooseList(method.output, listName);
      const writer = await FORMATS[format].writer(list);
      const ask = (cursor: string | undefined) =>
        app.pipeline.answerForExport(
          served(),
          () => pageRequest(method.input, bindJson(method.input, request), cursor, format),
          localCaller,
        );
      let hasBegun = false;
      try {
        for await (const page of walkPages({ list, ask, signal: new AbortController().signal })) {
          if (!hasBegun) yield writer.head;
          hasBegun = true;
          yield* chunksOf(writer, page);
        }
      } catch (error) {
        const refusal = app.pipeline.toPublicError(error);
        if (hasBegun) yield writer.failure(refusal.message);
        throw refusal;
      }
    },
    close: () => app.close(),
  };
}
