import { z } from "zod";
import type { Setting, Settings } from "../../base/settings.js";
import { allFeeds, allStreams } from "../../providers/registry.js";
import { isLoopbackHost } from "../../server/access/origins.js";
import { upstreamUrl } from "../../upstream/network.js";
import { disabledProviders } from "../../upstream/provider.js";
import { contactAdvice } from "../../upstream/user-agent.js";
import type { Checked } from "./finding.js";
import { type Symptom, symptomOf } from "./symptom.js";

export interface Diagnosis {
  cause: string;
  fix: string;
}

const REPORT = "run `worldmon doctor PROVIDER --record DIR` and send the replies with a bug report";
const ANOTHER_ADDRESS = `use another network, or add the provider to ${disabledProviders.name}`;
const CHECK_PROXY = "Check the address, user name and password in HTTPS_PROXY or HTTP_PROXY";

const DEFAULT_DIAGNOSES: Record<Symptom, Diagnosis> = {
  dns: {
    cause: "This machine cannot look up the provider's name: it is offline, or has no working DNS.",
    fix: "Check the connection and the DNS resolver. If the network only allows a proxy, set HTTPS_PROXY.",
  },
  connection: {
    cause: "A firewall stops outgoing connections, or the provider is down.",
    fix: "Allow outgoing HTTPS (port 443), or set HTTPS_PROXY if the network needs a proxy. Otherwise try later.",
  },
  proxy: { cause: "A proxy refused to pass the call on.", fix: `${CHECK_PROXY}, and that the proxy allows this host.` },
  certificate: {
    cause: "A proxy or antivirus program intercepts TLS, with a certificate that Node does not trust.",
    fix: "Export NODE_EXTRA_CA_CERTS with the path of its authority's PEM file. Node does not read this one from .env.",
  },
  "certificate dates": {
    cause: "This machine's clock is wrong, or the provider's certificate has expired.",
    fix: "Check the date. If it is right, try later.",
  },
  "wrong server": {
    cause: "Something else answers in the provider's place: a network's sign-in page, or a DNS filter.",
    fix: "Sign in to the network in a browser, or have the provider's host allowed.",
  },
  stall: {
    cause: "The provider is overloaded, or a firewall drops the traffic without a reply.",
    fix: "Try later. If it lasts, allow outgoing HTTPS (port 443) or set HTTPS_PROXY.",
  },
  unauthorized: {
    cause: "No key was sent, so a gateway on the way wants a sign-in, or the provider has begun to ask for one.",
    fix: `Check any proxy or gateway. If there is none, ${REPORT}.`,
  },
  forbidden: {
    cause: "The provider, or a filter on your network, blocks this machine.",
    fix: `Have its host allowed, ${ANOTHER_ADDRESS}.`,
  },
  "not acceptable": {
    cause: "The provider's filter rejects the request's User-Agent or Accept header.",
    fix: "Unset WORLDMON_USER_AGENT if it imitates a browser, and check that no proxy rewrites headers.",
  },
  throttled: {
    cause: "Too many calls came from this address or key, perhaps from others who share it.",
    fix: "Wait: Worldmon does so by itself. Give copies that share an address one data directory or Redis.",
  },
  "web page": {
    cause: "A bot check or a network's sign-in page came in place of the data. Worldmon does not solve these.",
    fix: `Sign in to the network if it asks, or else ${ANOTHER_ADDRESS}.`,
  },
  outage: {
    cause: "The provider is having an outage.",
    fix: "Try later. The server serves its last good copy meanwhile.",
  },
  changed: {
    cause: "The provider has changed its address or format.",
    fix: `Update Worldmon. If it lasts, ${REPORT}.`,
  },
  implausible: {
    cause: "The provider sent only part of its data, or has changed a unit or format.",
    fix: `Compare with the provider's site before you rely on this feed. If it lasts, ${REPORT}.`,
  },
  outdated: {
    cause: "The provider has stopped updating this data, or this machine's clock is ahead.",
    fix: `Check the date. If it is right and the provider's site has newer data, ${REPORT}.`,
  },
};

const TOO_MANY_STREAMS: Diagnosis = {
  cause: "The account has too many connections open, or reconnected too fast. A running server holds one.",
  fix: "Stop other programs that use the key, and leave it for some minutes: retrying can lengthen the block.",
};

/** The likeliest cause of a failed check. Causes specific to the route or the provider take precedence. */
export function diagnose(finding: Checked, settings: Settings): Diagnosis {
  const symptom = symptomOf(finding);
  return (
    diagnoseRoute(symptom, finding, settings) ??
    diagnoseProvider(symptom, finding, settings) ??
    DEFAULT_DIAGNOSES[symptom]
  );
}

/** With a proxy or gateway, this machine never connects to the provider itself. */
function diagnoseRoute(symptom: Symptom, { isDirect }: Checked, settings: Settings): Diagnosis | undefined {
  if (symptom !== "dns" && symptom !== "connection") return undefined;
  const fault = symptom === "dns" ? "has a name that cannot be looked up" : "is not running, or drops the connection";
  if (isDirect) return { cause: `Your own server ${fault}.`, fix: "Start it, and check its address in your settings." };
  const gateway = settings.get(upstreamUrl);
  const hasProxy = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"].some((name) =>
    settings.text({ name, about: "", schema: z.unknown() }),
  );
  if (hasProxy && !(gateway && isLoopbackHost(new URL(gateway).host)))
    return { cause: `The proxy ${fault}.`, fix: `${CHECK_PROXY}, or unset them.` };
  if (gateway) return { cause: `The gateway ${fault}.`, fix: `Check ${upstreamUrl.name}, or unset it.` };
  return undefined;
}

function diagnoseProvider(symptom: Symptom, finding: Checked, settings: Settings): Diagnosis | undefined {
  const { id, provider, needs = [], cause, status } = finding;
  const is = (...symptoms: Symptom[]): boolean => symptoms.includes(symptom);
  const keys = keysOf(finding);
  const given = keys.filter((key) => settings.text(key));
  const relevant = given.length > 0 ? given : keys;
  const names = relevant.map(({ name }) => name).join(", ");
  const signup = [...new Set(relevant.map(({ signupUrl }) => signupUrl))].join(" or ");
  const wrongKey = {
    cause: "The key is mistyped, has expired, or does not cover this data.",
    fix: `Check ${names} against your account at ${signup}`,
  };
  const contact = contactAdvice(settings);
  const blocksCloud = provider.blocksCloudAddresses;

  if (allStreams.some((stream) => stream.id === id)) {
    if (is("throttled")) return TOO_MANY_STREAMS;
    // The key is sent after the handshake, and a wrong one can be answered by closing the socket with no message.
    return !status && (is("unauthorized") || cause?.startsWith("closed the connection")) ? wrongKey : undefined;
  }
  if (finding.isDirect && is("unauthorized", "forbidden"))
    return { cause: "Your own server asks for a key.", fix: "Give its key in your settings." };
  if (is("unauthorized") && given.length > 0) return wrongKey;
  if (contact && (is("not acceptable") || (provider.needsContact && is("stall", "forbidden", "throttled"))))
    return {
      cause: "The provider turns away a User-Agent that names no contact.",
      fix: `First ${contact}, then run the doctor again.`,
    };
  // If only one endpoint blocks cloud addresses, it is the one that takes the key.
  if ((blocksCloud === true || (blocksCloud && needs.length > 0)) && is("forbidden", "web page", "stall"))
    return {
      cause: "The provider is known to block cloud and data-centre addresses.",
      fix: `Call it from a home or office connection, directly or with HTTPS_PROXY, or add the provider to ${disabledProviders.name}.`,
    };
  if (is("forbidden") && given.length > 0) return wrongKey;
  if (is("unauthorized", "throttled") && given.length === 0 && keys.length > 0)
    return {
      cause: "The provider limits or refuses calls without a key.",
      fix: `Wait, or set a key (${names}) from ${signup}`,
    };
  return undefined;
}

/** The keys that a feed needs, or else those of its provider that are optional. */
function keysOf({ provider, needs }: Checked): Setting[] {
  const neededElsewhere = allFeeds.flatMap((feed) => feed.needs ?? []);
  const settings = needs ?? provider.settings?.filter((setting) => !neededElsewhere.includes(setting)) ?? [];
  return settings.filter(({ signupUrl }) => signupUrl);
}
