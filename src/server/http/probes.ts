import { ApiError } from "../../base/errors.js";
import { isReady } from "../../store/readiness.js";
import type { Resource } from "../parts.js";
import { sendJson } from "./respond.js";

export const health: Resource = {
  paths: ["/healthz"],
  open: true,
  create: () => (exchange) => sendJson(exchange, 200, { status: "ok" }),
};

export const readiness: Resource = {
  paths: ["/readyz"],
  open: true,
  create:
    ({ store }) =>
    async (exchange) => {
      if (!(await isReady(store))) throw new ApiError("store_unavailable", "The store does not answer.");
      sendJson(exchange, 200, { status: "ready" });
    },
};
