import type { Resource } from "../parts.js";

export const mcp: Resource = {
  paths: ["/mcp"],
  // With no sessions there is no stream to open and nothing to delete, and the protocol then asks for a 405.
  methods: ["POST"],
  create: async (parts) => (await import("./http.js")).mcpOverHttp(parts),
};
