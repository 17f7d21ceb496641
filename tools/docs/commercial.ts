// What each operation and event kind can do under WORLDMON_COMMERCIAL, worked out by the server's own rules.
import { Event_Kind } from "../../gen/worldmon/events/v1/event_pb.js";
import { allDomains } from "../../src/app.js";
import { compareText } from "../../src/base/order.js";
import { type Setting, Settings } from "../../src/base/settings.js";
import { whyNotConfigured } from "../../src/feeds/load.js";
import { allKinds } from "../../src/ingest/kinds/index.js";
import { imfPortwatch } from "../../src/providers/imf-portwatch/index.js";
import { submarineCableMap } from "../../src/providers/submarine-cable-map/index.js";
import { operationName } from "../../src/request/domain.js";
import { feedsOf } from "../../src/services/system/service.js";
import { commercial, type Provider, whySwitchedOff } from "../../src/upstream/provider.js";

export interface CommercialRow {
  name: string;
  works: "yes" | "in part" | "no";
  /** Ids of the providers that answer with no key. */
  on: string[];
  /** Settings that each bring one more provider in. */
  keys: { setting: string; provider: string }[];
  /** Ids of the providers that no key brings back. */
  off: string[];
}

/** The provider without which the others give nothing. test/tools/commercial.test.ts fails when one is missing here. */
const REQUIRED: Readonly<Record<string, Provider>> = {
  "infrastructure/get-cable-health": submarineCableMap,
  "supply_chain/get-chokepoint-status": imfPortwatch,
  CABLE_FAULT: submarineCableMap,
};

/** Operations that have an answer of their own when no provider does. */
const BUILT_IN: Readonly<Record<string, string>> = { "intelligence/classify-event": "keywords" };

function isUsable(provider: Provider, key?: Setting): boolean {
  const settings = new Settings({ [commercial.name]: "true", ...(key && { [key.name]: key.sandboxValue }) }, false);
  const feeds = feedsOf(provider);
  return feeds.length === 0
    ? !whySwitchedOff(provider, settings)
    : feeds.some((feed) => !whyNotConfigured(feed, settings));
}

function keysOf(provider: Provider): CommercialRow["keys"] {
  return (provider.settings ?? [])
    .filter((key) => isUsable(provider, key))
    .map(({ name }) => ({ setting: name, provider: provider.id }));
}

function rowOf(name: string, providers: readonly Provider[]): CommercialRow {
  const required = REQUIRED[name];
  const all = [...new Set(providers.concat(required ?? []))].sort((a, b) => compareText(a.id, b.id));
  const lost = all.filter((provider) => !isUsable(provider));
  const usable = all.filter((provider) => !lost.includes(provider)).map(({ id }) => id);
  const on = required && lost.includes(required) ? [] : usable.concat(BUILT_IN[name] ?? []);
  return {
    name,
    works: lost.length === 0 ? "yes" : on.length > 0 ? "in part" : "no",
    on,
    keys: lost.flatMap(keysOf),
    off: lost.filter((provider) => keysOf(provider).length === 0).map(({ id }) => id),
  };
}

const byName = (a: CommercialRow, b: CommercialRow): number => compareText(a.name, b.name);

export const operationRows: readonly CommercialRow[] = allDomains
  .flatMap((domain) =>
    Object.entries(domain.providers).map(([method, providers]) => rowOf(operationName(domain, method), providers)),
  )
  .sort(byName);

export const kindRows: readonly CommercialRow[] = allKinds
  .map(({ kind, sources }) =>
    rowOf(
      Event_Kind[kind],
      sources.map(({ provider }) => provider),
    ),
  )
  .sort(byName);
