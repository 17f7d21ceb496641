import { checkReady } from "../../store/readiness.js";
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
      await checkReady(store);
      sendJson(exchange, 200, { status: "ready" });
    },
};
