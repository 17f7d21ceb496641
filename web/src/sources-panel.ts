import type { system } from "../../client/src/index.js";
import { api } from "./api.js";
import { type Child, el, fill, outsideLink } from "./dom.js";
import { ago } from "./format.js";
import type { PanelContent } from "./panel-host.js";
import { Poller } from "./poller.js";
import { requestLinks } from "./request-links.js";
import { stateBadge, trouble } from "./status.js";

const EVERY_MS = 10_000;

const GROUPS: [title: string, states: string[], advice?: string][] = [
  [
    "In trouble",
    ["UNAVAILABLE", "STALE", "PARTIAL", "FROZEN"],
    "These are tried again by themselves. Run worldmon doctor on the server to check them now.",
  ],
  ["Working", ["FRESH", "SAMPLE"]],
  ["Waiting for a setting", ["NOT_CONFIGURED"], "Put the setting in the server's .env file, and restart it."],
  ["Not asked lately", ["IDLE"]],
];

export function sourcesPanel(_: string, closed: AbortSignal): PanelContent {
  const body = el("div");
  const poller = new Poller(
    EVERY_MS,
    (signal) => api.system.listSources({}, { signal }),
    (state) => fill(body, trouble(state), ...GROUPS.map((group) => groupOf(group, state.data?.providers ?? []))),
  );
  closed.addEventListener("abort", () => poller.stop());
  poller.restart();
  return { title: "Sources", content: [body, requestLinks((options) => api.system.listSources.url({}, options))] };
}

function groupOf([title, states, advice]: (typeof GROUPS)[number], all: system.ProviderStatus[]): Child {
  const providers = all.filter(({ state }) => states.includes(state));
  if (providers.length === 0) return undefined;
  return el(
    "section",
    {},
    el("h3", {}, title, el("span", "count", String(providers.length))),
    advice && el("p", "quiet", advice),
    el("ul", "providers", ...providers.map(providerRow)),
  );
}

function providerRow({ name, url, state, note, fetched_at, data_at, settings }: system.ProviderStatus): HTMLElement {
  const times = [fetched_at && `fetched ${ago(fetched_at)}`, data_at && `newest record ${ago(data_at)}`]
    .filter(Boolean)
    .join(" · ");
  const wanted = settings.filter(({ is_set, signup_url }) => !is_set && signup_url);
  return el(
    "li",
    {},
    el("div", "provider-head", outsideLink(url, name) ?? name, stateBadge(state)),
    times && el("p", "quiet", times),
    note && el("p", "quiet", note),
    ...wanted.map((setting) =>
      el(
        "p",
        "quiet",
        el("code", {}, setting.name),
        ` ${setting.description} `,
        outsideLink(setting.signup_url, "Get one ↗"),
      ),
    ),
  );
}
