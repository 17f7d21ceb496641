import { setFlagsFromString } from "node:v8";
import { type App, createApp } from "../../app.js";
import { quoted, UsageError } from "../../base/errors.js";
import { isPort, listenHost, listenPort, PORT_RULE } from "../../base/location-settings.js";
import { type Environment, Settings } from "../../base/settings.js";
import { DAY_MS } from "../../base/time.js";
import { allFeeds, allProviders } from "../../providers/registry.js";
import { ROLES } from "../../server/role.js";
import { whySwitchedOff } from "../../upstream/provider.js";
import { contactAdvice } from "../../upstream/user-agent.js";
import { readFlags, storeFlags } from "../command.js";
import { createSandboxApp } from "../sandbox-app.js";

const USAGE = `Usage: worldmon serve [--host 127.0.0.1] [--port 8787] [--data-dir .worldmon] [--sandbox] [--warm]
                      [--role all|api|ingest] [--allow-anonymous-read | --allow-anonymous]

  --sandbox               Serve invented sample data, and call no provider
  --warm                  Load the shared feeds at start, not on first use
  --role                  api only answers callers, ingest only records events and delivers alerts. Default: all
  --allow-anonymous-read  Let anyone read without a key. Writing and AI calls always need one
  --allow-anonymous       Let anyone in without a key: to do everything, or only to read once a key has existed

WORLDMON_HOST, WORLDMON_PORT and WORLDMON_DATA_DIR stand in for the flags that are not given.`;

export async function run(args: string[], environment: Environment): Promise<number> {
  const settings = new Settings(environment, false);
  const flags = readFlags(USAGE, {
    args,
    options: {
      ...storeFlags(environment),
      host: { type: "string", default: settings.get(listenHost) },
      port: { type: "string", default: settings.get(listenPort) },
      "allow-anonymous": { type: "boolean", default: false },
      "allow-anonymous-read": { type: "boolean", default: false },
      role: { type: "string", default: "all" },
      warm: { type: "boolean", default: false },
    },
  })?.values;
  if (!flags) return 0;
  if (!isPort(flags.port)) throw new UsageError(`--port ${PORT_RULE}.`);
  const role = ROLES.find((known) => known === flags.role.toLowerCase());
  if (!role) throw new UsageError(`--role must be all, api or ingest, not ${quoted(flags.role)}.`);

  // On a large machine V8 lets garbage grow to three times what is live before it collects any. The sandbox has
  // little data, and collecting so often would slow the making of its past.
  if (!flags.sandbox) setFlagsFromString("--heap-growing-percent=50");
  const app = await (flags.sandbox ? createSandboxApp : createApp)({
    environment,
    role,
    sandbox: flags.sandbox,
    dataDir: flags["data-dir"],
    allowAnonymous: flags["allow-anonymous"],
    allowAnonymousRead: flags["allow-anonymous-read"],
  });
  try {
    if (role === "ingest" && !app.store.history)
      throw new UsageError("--role ingest needs a history, which Redis cannot hold. Set WORLDMON_DATABASE_URL.");
    if (role !== "all" && flags.sandbox && !app.store.server)
      throw new UsageError(
        `--role ${role} needs WORLDMON_DATABASE_URL in a sandbox, whose cache and leases are otherwise in memory.`,
      );
    // Not `once`: under npm, Ctrl-C arrives twice, and the second would cut the shutdown short.
    const stopped = new Promise((stop) => process.on("SIGINT", stop).on("SIGTERM", stop));
    const url = await app.listen(flags.host, Number(flags.port));
    console.log(role === "ingest" ? `Worldmon is listening on ${url} for probes and metrics alone.` : banner(app, url));
    if (environment.WORLDMON_API_KEY && !app.authenticator.keysAreOn)
      app.log.warn("This server has no key. WORLDMON_API_KEY is for clients. Did you mean WORLDMON_API_KEYS?");
    if (role !== "api") {
      app.startIngestion();
      app.startDelivery();
    }
    if (flags.warm) warm(app);
    await stopped;
    app.log.info("shutting down");
  } finally {
    await app.close();
  }
  return 0;
}

function warm({ feeds, clock }: App): void {
  for (const feed of allFeeds) if (!feed.lookup) void feeds.read(feed, feed.probe(clock.now()), { waitMs: 0 });
}

function banner({ clock, settings, authenticator }: App, url: string): string {
  const nowMs = clock.now();
  const wanting = allProviders.filter((provider) =>
    provider.settings?.some((setting) => setting.signupUrl && !settings.text(setting)),
  );
  const advice = settings.sandbox ? undefined : contactAdvice(settings);
  const needingContact = allProviders.filter(
    (provider) => provider.needsContact && !whySwitchedOff(provider, settings),
  );
  return [
    `Worldmon is listening on ${url}`,
    settings.sandbox && "Sandbox: all data is invented, and no provider is called.",
    `The map is at ${url}/ and the reference at ${url}/docs`,
    `Try: curl ${authenticator.keylessIdentity().scopes.length > 0 ? "" : '-H "X-API-Key: $KEY" '}'${url}/api/seismology/v1/list-earthquakes?start=${nowMs - DAY_MS}&end=${nowMs}&page_size=3'`,
    wanting.length > 0 &&
      `No key is needed, but one would add to: ${wanting.map(({ id }) => id).join(", ")}. \`worldmon doctor\` names each.`,
    advice &&
      needingContact.length > 0 &&
      `${new Intl.ListFormat("en").format(needingContact.map(({ name }) => name))} may not answer without a contact: ${advice}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
