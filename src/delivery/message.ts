// What an alert says to people. Each channel lays it out, and escapes it, in its own way.
import { type Alert, type SiteMatch, Alert_Type as Type } from "../../gen/worldmon/alerts/v1/alert_pb.js";
import {
  Event_Confidence as Confidence,
  type Event,
  Event_Kind as Kind,
  Event_Severity as Severity,
  Event_TimePrecision as TimePrecision,
} from "../../gen/worldmon/events/v1/event_pb.js";
import { shortened } from "../base/errors.js";
import { isoDate, isoSecond } from "../base/time.js";
import type { Outgoing } from "../store/outbox.js";

/** The subject and each line are one line of text, which may come from providers and users. */
export interface Message {
  readonly subject: string;
  readonly lines: readonly string[];
  /** The labels are ours, and the URLs are http or https. */
  readonly links: readonly { label: string; url: string }[];
}

export interface MessageParts {
  /** By provider id. */
  readonly providerNames: Readonly<Record<string, string>>;
  /** Where people reach this server, if that is known. */
  readonly publicUrl: string | undefined;
}

const SAMPLE_NOTE = "This is a sample from a Worldmon sandbox. Its data is invented.";
const MAX_SITES = 20;
const MAX_URL_LENGTH = 500;

export function messageFor({ alerts }: Pick<Outgoing, "alerts">, parts: MessageParts): Message {
  const [first] = alerts as [Alert];
  const { subject, lines, links } = alerts.length > 1 ? digest(alerts, parts) : single(first, parts);
  return {
    subject: oneLine(`${first.sample ? "[Sample] " : ""}${subject}`, 200),
    lines: [...(first.sample ? [SAMPLE_NOTE] : []), `Watchlist: ${first.watchlistName}`, ...lines].map((line) =>
      oneLine(line, 400),
    ),
    links,
  };
}

function single(alert: Alert, parts: MessageParts): Message {
  const { event, crossing } = alert;
  const links = event
    ? [...link("Source's page", event.url), ...ownLink("Event", parts, "events/v1/get-event", { id: event.id })]
    : crossing
      ? ownLink("Series", parts, "history/v1/get-series", { ids: crossing.condition?.series ?? "" })
      : alertsLink(alert, parts);
  return { subject: headline(alert), lines: details(alert, parts), links };
}

/** One line for each alert, the most severe first. Those with no event are rare and come before all. */
function digest(alerts: readonly Alert[], parts: MessageParts): Message {
  const rank = ({ event, type }: Alert): number =>
    !event ? Severity.EXTREME + 1 : type === Type.EVENT_RETRACTED ? 0 : (event.severity ?? Severity.MINOR);
  const sorted = alerts.toSorted((a, b) => rank(b) - rank(a));
  const [first] = sorted as [Alert];
  const lines = sorted.map((alert, index) => {
    const { event } = alert;
    return `${index + 1}. ${headline(alert)}${event ? ` (${startOf(event)}, ${sourceOf(event, parts)})` : ""}`;
  });
  return {
    subject: `${alerts.length} alerts. ${headline(first)}, and more`,
    lines,
    links: [
      ...alertsLink(first, parts),
      ...sorted.flatMap(({ event }, index) => link(`Source ${index + 1}`, event?.url ?? "")),
    ],
  };
}

function headline({ type, event, sites, title }: Alert): string {
  if (!event) return title;
  const what = [event.severity && Severity[event.severity], Kind[event.kind]].filter(Boolean).join(" ");
  const [site] = type === Type.EVENT_SPREAD ? newFirst(sites) : sites;
  const others = sites.length > 1 ? ` (${sites.length} sites in all)` : "";
  const where = site ? ` ${distanceTo(site)}${others}` : "";
  // The alert's title is the event's, after such words as "Retracted as a duplicate of…".
  const change = title.endsWith(event.title) ? title.slice(0, title.length - event.title.length) : "";
  return `${change}${capitalised(words(what))}${where}: ${shortened(event.title, 120)}`;
}

function details(alert: Alert, parts: MessageParts): string[] {
  const { type, event, crossing, gap } = alert;
  if (event) return eventDetails(alert, event, parts);
  if (crossing) {
    const { series, above, below } = crossing.condition ?? {};
    const threshold = above === undefined ? `below ${below}` : `above ${above}`;
    return [`Series: ${series}`, `Value: ${crossing.value}, which is ${threshold}`, `When: ${time(crossing.at)}`];
  }
  if (!gap) return ["This channel works. Nothing has happened.", `When: ${time(alert.createdAt)}`];
  const what = `${capitalised(words(Kind[gap.kind]))} events`;
  return type === Type.COVERAGE_LOST
    ? [`${what} have not been recorded since ${time(gap.startedAt)}.`, "Silence does not mean that nothing happened."]
    : [`${what} are recorded again.`, `Some from ${time(gap.startedAt)} to ${time(gap.endedAt)} may have been missed.`];
}

function eventDetails({ type, sites }: Alert, event: Event, parts: MessageParts): string[] {
  const isSpread = type === Type.EVENT_SPREAD;
  const named = (isSpread ? newFirst(sites) : sites).slice(0, MAX_SITES);
  const isUnsure = event.confidence === Confidence.LOW || event.confidence === Confidence.MEDIUM;
  return [
    ...(type === Type.EVENT_RETRACTED ? ["This report is withdrawn."] : []),
    `What: ${event.title}`,
    `Severity: ${event.severity ? words(Severity[event.severity]) : "unknown"}`,
    ...named.map((site) => `Where: ${distanceTo(site)}${isSpread && site.isNew ? " (newly reached)" : ""}`),
    ...(sites.length > named.length ? [`Further sites: ${sites.length - named.length}`] : []),
    `When: ${startOf(event)}`,
    `Source: ${sourceOf(event, parts)}${isUnsure ? `, with ${words(Confidence[event.confidence])} confidence` : ""}`,
  ];
}

function distanceTo({ name, distanceKm }: SiteMatch): string {
  const site = shortened(name, 80);
  if (distanceKm === 0) return `at ${site}`;
  return `${distanceKm < 1 ? "under 1" : Math.round(distanceKm).toLocaleString("en-US")} km from ${site}`;
}

function startOf({ startedAt, timePrecision }: Event): string {
  if (timePrecision === TimePrecision.DAY) return isoDate(Number(startedAt));
  return `${timePrecision === TimePrecision.REPORTED ? "first reported " : ""}${time(startedAt)}`;
}

function link(label: string, text: string): Message["links"] {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && url.href.length <= MAX_URL_LENGTH ? [{ label, url: url.href }] : [];
}

function ownLink(label: string, parts: MessageParts, path: string, query: Record<string, string>): Message["links"] {
  const base = parts.publicUrl?.replace(/\/+$/, "");
  return base ? link(label, `${base}/api/${path}?${new URLSearchParams(query)}`) : [];
}

const alertsLink = ({ watchlistId }: Alert, parts: MessageParts): Message["links"] =>
  ownLink("Alerts", parts, "alerts/v1/list-alerts", { watchlist_id: watchlistId });
const sourceOf = ({ provider }: Event, { providerNames }: MessageParts): string => providerNames[provider] ?? provider;
const newFirst = (sites: readonly SiteMatch[]): SiteMatch[] => sites.toSorted((a, b) => +b.isNew - +a.isNew);
const time = (ms: bigint): string => `${isoSecond(Number(ms)).slice(0, 16).replace("T", " ")} UTC`;
const words = (name: string): string => name.toLowerCase().replaceAll("_", " ");
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Without line breaks, or the marks that reverse the text after them. */
function oneLine(text: string, maxLength: number): string {
  const plain = text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ").trim();
  // The cut can split a surrogate pair.
  return shortened(plain, maxLength).replace(/\p{Cs}/gu, "");
}
