import { ApiError, messageOf } from "../base/errors.js";
import { Failure } from "../upstream/failure.js";

/** Whether one request may start provider fetches. It is asked once, however many the request needs. */
export class FetchAllowance {
  /** The 429, once the request has been refused a fetch. */
  refusal: unknown;
  #decision: Promise<Failure | undefined> | undefined;

  constructor(private readonly authorize: () => Promise<void> | undefined) {}

  readonly ask = (): Promise<Failure | undefined> => {
    this.#decision ??= Promise.resolve(this.authorize()).then(
      () => undefined,
      (error: unknown) => {
        this.refusal = error;
        const retryAfterMs = error instanceof ApiError ? error.retryAfterMs : undefined;
        return new Failure("not_attempted", `not asked. ${messageOf(error).replace(/\.$/, "")}`, { retryAfterMs });
      },
    );
    return this.#decision;
  };
}
