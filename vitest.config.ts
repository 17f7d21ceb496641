import { configDefaults, defineConfig } from "vitest/config";

/** The slow tests, which `npm run test:system` runs. */
const SYSTEM = [
  // These ingest every kind of event anew for case after case.
  "test/api/describe/{generated-requests,openapi}.test.ts",
  "test/contract/fields.test.ts",
  "test/faults/canary.test.ts",
  "test/upstream/polling.test.ts",
  // These drive whole processes, database servers and browsers.
  "test/cli/{backup,call,doctor,durability}.test.ts",
  "test/cluster/{nodes,postgres}.test.ts",
  "test/delivery/crashes.test.ts",
  "test/examples/*.test.ts",
  "test/ingest/processes.test.ts",
  "test/server/reference-page.test.ts",
  "test/services/alerts-process.test.ts",
  "test/store/{postgres,redis}-tls.test.ts",
  "test/web/{map,*.browser}.test.ts",
];

const common = {
  // Tests share no state, so files can share loaded modules.
  isolate: false,
  // Generous, because a time limit here only catches a hang: speed is the benchmarks' business.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000 } },
  // A zone with a half-hour offset exposes any use of local time.
  env: { TZ: "Asia/Kolkata" },
};

export default defineConfig({
  test: {
    globalSetup: ["tools/build-geodata.mjs", "test/support/postgres-setup.ts"],
    // Many tests wait on a child process, so the default of one core fewer leaves a small machine half idle.
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...common,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: [...configDefaults.exclude, ...SYSTEM],
        },
      },
      { test: { ...common, name: "system", include: SYSTEM } },
    ],
  },
});
