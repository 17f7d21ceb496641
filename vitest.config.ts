import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["tools/build-geodata.mjs", "test/support/postgres-setup.ts"],
    // Tests share no state, so files can share loaded modules.
    isolate: false,
    // Many tests wait on a child process, so the default of one core fewer leaves a small machine half idle.
    maxWorkers: 2,
    // Generous, because a time limit here only catches a hang: speed is the benchmarks' business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A zone with a half-hour offset exposes any use of local time.
    env: { TZ: "Asia/Kolkata" },
  },
});
