export type { Client } from "../../gen/client/index.js";
export type * from "../../gen/client/types.js";
export { createClient } from "./client.js";
export { type ErrorCode, WorldmonError } from "./errors.js";
export type {
  CallOptions,
  ChangeLogOperation,
  ClientOptions,
  FollowOptions,
  GetOperation,
  Operation,
  PagedOperation,
  UrlOptions,
  WatchOptions,
} from "./operation.js";
export { type SummarizeOptions, summarize } from "./summarize.js";
export {
  type VerifyOptions,
  verifyWebhook,
  type WebhookAlert,
  WebhookError,
  type WebhookPayload,
  type WebhookRequest,
} from "./webhook.js";
