// Each is loaded only when it is run, which keeps every start quick.
export const serve = { about: "Serve the API", load: () => import("./serve.js") };
export const keys = { about: "Create, list and revoke API keys", load: () => import("./keys.js") };
export const backup = { about: "Write all that users stored to a file", load: () => import("./backup.js") };
export const restore = { about: "Put a backup into the store", load: () => import("./restore.js") };
export const backfill = { about: "Load past events from providers' archives", load: () => import("./backfill.js") };
export const call = { about: "Call an operation, here or on a server", load: () => import("./call.js") };
export const watchlist = { about: "Import or export a watchlist's sites", load: () => import("./watchlist.js") };
export const mcp = { about: "Serve the operations as MCP tools over stdio", load: () => import("./mcp.js") };
export const doctor = { about: "Check each provider from this machine", load: () => import("./doctor.js") };
