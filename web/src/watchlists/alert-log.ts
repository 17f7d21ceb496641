import type { alerts } from "../../../client/src/index.js";
import { api } from "../api.js";
import { type Child, el, fill, outsideLink } from "../dom.js";
import { ago, amount, when, words } from "../format.js";
import { actionButton, counted, failure, outcomeArea, section } from "../forms.js";
import { Poller } from "../poller.js";
import { badge, type Tone } from "../status.js";
import { CHANNEL_NAMES, describeChannel } from "./wording.js";

const EVERY_MS = 3000;
/** Whoever has just sent something is waiting to see it arrive. */
const AFTER_SENDING = { everyMs: 400, forMs: 5000 };
const PAGE_SIZE = 20;
const MOST_SITES = 3;
const TONES: Readonly<Record<string, Tone>> = { DELIVERED: "fresh", FAILED: "failed", CANCELLED: "off" };

export function alertRow({ title, created_at, sample, sites, event }: alerts.Alert, ...more: Child[]): HTMLElement {
  const near = sites
    .slice(0, MOST_SITES)
    .map(({ name, distance_km }) => (distance_km > 0 ? `${amount(distance_km, "km")} from ${name}` : `at ${name}`));
  if (sites.length > MOST_SITES) near.push(counted(sites.length - MOST_SITES, "more site"));
  return el(
    "li",
    "alert",
    el("p", {}, title, " ", sample && badge("off", "sample")),
    el("p", "quiet", [when(created_at), ...near].join(" · "), " ", outsideLink(event?.url)),
    ...more,
  );
}

/** The last delivery to each channel, as sending again adds one after the old. */
function latestDeliveries({ deliveries }: alerts.Alert): alerts.Delivery[] {
  return [...new Map(deliveries.map((delivery) => [delivery.channel_id, delivery])).values()];
}

const isFailing = ({ state, error }: alerts.Delivery): boolean =>
  state === "FAILED" || (state === "PENDING" && !!error);

/** One watchlist's alerts, or with an empty id those of all, kept current. */
export function alertLog(
  id: string,
  watchlists: () => readonly alerts.Watchlist[],
  closed: AbortSignal,
): { element: HTMLElement; refresh(): void } {
  const list = el("ul", "rows");
  const status = el("div", "outcome", el("p", "quiet waiting", "Loading…"));
  const outcome = outcomeArea();
  const onlyFailing = el("input", { type: "checkbox", onchange: () => render() });
  const failingCount = el("span");
  const filter = el("label", { className: "actions", hidden: true }, onlyFailing, failingCount);
  // Newest first. Only the newest page is polled, so older alerts stay as they were read.
  let known: alerts.Alert[] = [];
  let olderCursor = "";
  let rendered = "";
  let sentAt = 0;

  const read = (cursor: string, signal: AbortSignal): Promise<alerts.ListAlertsResponse> =>
    api.alerts.listAlerts({ watchlist_id: id, page_size: PAGE_SIZE, cursor }, { signal });

  function takeNewest({ alerts, pagination }: alerts.ListAlertsResponse): void {
    const joinsAt = known.findIndex((alert) => alert.id === alerts.at(-1)?.id);
    const older = joinsAt < 0 ? [] : known.slice(joinsAt + 1);
    if (older.length === 0) olderCursor = pagination.has_more ? pagination.cursor : "";
    known = [...alerts, ...older];
  }

  const more = actionButton(
    "Show older alerts",
    outcome,
    async () => {
      const { alerts, pagination } = await read(olderCursor, closed);
      known = [...known, ...alerts];
      olderCursor = pagination.has_more ? pagination.cursor : "";
      render();
    },
    "link",
  );
  more.hidden = true;

  function deliveryRow(alert: alerts.Alert, delivery: alerts.Delivery): HTMLElement {
    const { state, error, attempts, next_attempt_at, channel_id, channel_type } = delivery;
    const channel = watchlists()
      .flatMap(({ channels }) => channels)
      .find((each) => each.id === channel_id);
    const resend = async (): Promise<void> => {
      const reply = await api.alerts.resendAlert({ id: alert.id, channel_id });
      known = known.map((each) => (each.id === alert.id ? (reply.alert ?? each) : each));
      render();
      refresh();
    };
    const next =
      next_attempt_at > 0
        ? ` The next is ${next_attempt_at - Date.now() < 120_000 ? "shortly" : ago(next_attempt_at)}.`
        : "";
    return el(
      "div",
      "delivery",
      state === "PENDING"
        ? badge(error ? "stale" : "off", error ? "retrying" : "sending")
        : badge(TONES[state] ?? "off", words(state)),
      el("span", "quiet", channel ? describeChannel(channel) : `${CHANNEL_NAMES[channel_type]}, since removed`),
      channel && (state !== "PENDING" || !!error) && actionButton("Send again", outcome, resend, "link"),
      isFailing(delivery) &&
        el("p", "trouble", `Not delivered after ${counted(attempts, "attempt")}: ${error}.${next}`),
    );
  }

  function render(): void {
    const failing = known.filter((alert) => latestDeliveries(alert).some(isFailing));
    const shown = onlyFailing.checked ? failing : known;
    filter.hidden = failing.length === 0 && !onlyFailing.checked;
    fill(failingCount, `Only those not delivered (${failing.length} of the newest ${known.length})`);
    more.hidden = !olderCursor;
    // A list that has not changed keeps the reader's selection. Ages move on by the minute.
    const content = JSON.stringify([
      shown,
      watchlists().map(({ version }) => version),
      Math.floor(Date.now() / 60_000),
    ]);
    if (content === rendered) return;
    rendered = content;
    const rows = shown.map((alert) =>
      alertRow(
        alert,
        !id && el("p", "quiet", `Watchlist: ${alert.watchlist_name}`),
        ...latestDeliveries(alert).map((delivery) => deliveryRow(alert, delivery)),
      ),
    );
    fill(list, ...(known.length > 0 ? rows : [el("li", "quiet", "None yet.")]));
  }

  const poller: Poller<alerts.ListAlertsResponse> = new Poller(
    EVERY_MS,
    (signal) => read("", signal),
    ({ data, error }) => {
      if (error) return fill(status, failure(error));
      if (!data) return;
      fill(status);
      takeNewest(data);
      render();
      const isSending = known.some((alert) => latestDeliveries(alert).some(({ state }) => state === "PENDING"));
      if (isSending && Date.now() - sentAt < AFTER_SENDING.forMs) poller.hurry(AFTER_SENDING.everyMs);
    },
  );
  closed.addEventListener("abort", () => poller.stop());
  function refresh(): void {
    sentAt = Date.now();
    if (!closed.aborted) poller.restart();
  }
  refresh();
  return { element: section("Alerts", status, filter, outcome, list, more), refresh };
}
