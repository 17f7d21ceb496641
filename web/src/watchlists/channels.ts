import type { alerts } from "../../../client/src/index.js";
import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { actionButton, button, field, hasCode, outcomeArea, section } from "../forms.js";
import { CHANNEL_NAMES, describeChannel } from "./wording.js";

type Channel = NonNullable<alerts.UpdateWatchlistRequest["channels"]>[number];

const ADDRESSES = {
  webhook: { label: "Address", type: "url", placeholder: "https://example.org/hook" },
  slack: { label: "Incoming webhook's address", type: "url", placeholder: "https://hooks.slack.com/services/…" },
  email: { label: "Recipient", type: "email", placeholder: "ops@example.org" },
};
const CONFLICT =
  "Nothing was changed, because this watchlist was changed elsewhere after you opened it. " +
  "Its channels are now shown as they are: check them, and try again.";

/** Each change is saved at once, and replaces `shown.watchlist`. */
export function channelsSection(
  shown: { watchlist: alerts.Watchlist },
  onTest: () => void,
  onSave: (warnings: readonly string[]) => void,
): HTMLElement {
  const { id } = shown.watchlist;
  const list = el("ul", "rows");
  const secrets = el("div", "outcome");
  const outcome = outcomeArea();

  function adopt(watchlist: alerts.Watchlist | undefined): void {
    if (!watchlist) return;
    for (const channel of watchlist.channels) if (channel.secret) showSecret(channel);
    shown.watchlist = watchlist;
    const rows = watchlist.channels.map(row);
    fill(list, ...(rows.length > 0 ? rows : [el("li", "quiet", "None yet, so alerts are only listed here.")]));
  }

  function showSecret(channel: alerts.Channel, note = ""): void {
    const box = secretBox(channel, note);
    secrets.append(box);
    channel.secret = "";
    box.querySelector("input")?.focus();
  }

  async function save(kept: readonly alerts.Channel[], ...added: Channel[]): Promise<void> {
    const channels = [...kept.map((channel) => ({ id: channel.id })), ...added];
    const clear = channels.length === 0 ? (["channels"] as const) : [];
    try {
      const reply = await api.alerts.updateWatchlist({ id, version: shown.watchlist.version, channels, clear });
      onSave(reply.warnings);
      adopt(reply.watchlist);
    } catch (error) {
      if (!hasCode(error, "version_conflict")) throw error;
      adopt((await api.alerts.getWatchlist({ id })).watchlist);
      throw new Error(CONFLICT);
    }
  }

  function row(channel: alerts.Channel): HTMLElement {
    const name = describeChannel(channel);
    const named = { watchlist_id: id, channel_id: channel.id };
    const test = async (): Promise<void> => {
      await api.alerts.sendTestAlert(named);
      fill(outcome, el("p", "quiet", "A test is on its way. Alerts, below, shows whether it arrives."));
      onTest();
    };
    const rotate = async (): Promise<void> => {
      if (!confirm(`Make a new secret for ${name}? The old one stops signing in 24 hours.`)) return;
      const reply = await api.alerts.rotateWebhookSecret(named);
      if (reply.channel) showSecret(reply.channel, "The old one signs too for 24 hours.");
      adopt((await api.alerts.getWatchlist({ id })).watchlist);
    };
    const remove = async (): Promise<void> => {
      if (!confirm(`Remove ${name}? What waits to be sent to it is cancelled.`)) return;
      await save(shown.watchlist.channels.filter((each) => each.id !== channel.id));
    };
    return el(
      "li",
      "stack",
      el("p", {}, name),
      el(
        "div",
        "actions small",
        actionButton("Send a test", outcome, test),
        channel.type === "webhook" && actionButton("New secret", outcome, rotate),
        actionButton("Remove", outcome, remove, "danger"),
      ),
    );
  }

  adopt(shown.watchlist);
  const form = channelForm(outcome, (channel) => save(shown.watchlist.channels, channel));
  return section("Channels", list, secrets, form, outcome);
}

function channelForm(outcome: HTMLElement, add: (channel: Channel) => Promise<void>): HTMLElement {
  const select = el("select", {}, ...Object.entries(CHANNEL_NAMES).map(([value, text]) => new Option(text, value)));
  const address = el("input", { required: true, autocomplete: "off", spellcheck: false });
  const label = el("span");
  const chosen = (): keyof typeof ADDRESSES => select.value as keyof typeof ADDRESSES;
  const showType = (): void => {
    const { label: text, ...properties } = ADDRESSES[chosen()];
    fill(label, text);
    Object.assign(address, properties);
  };
  const submit = actionButton("Add", outcome, async () => {
    if (!address.reportValidity()) return;
    const type = chosen();
    await add({ type, [type === "email" ? "to" : "url"]: address.value.trim() });
    address.value = "";
    details.open = false;
  });
  select.onchange = showType;
  address.onkeydown = ({ key }) => void (key === "Enter" && submit.click());
  showType();
  const details = el(
    "details",
    "addition",
    el("summary", {}, "Add a channel"),
    el("div", "stack", field("Type", select), field(label, address), el("div", "actions", submit)),
  );
  return details;
}

function secretBox(channel: alerts.Channel, note: string): HTMLElement {
  const input = el("input", { type: "text", readOnly: true, value: channel.secret, ariaLabel: "Signing secret" });
  input.onfocus = () => input.select();
  const outcome = outcomeArea();
  const copy = async (): Promise<void> => {
    input.select();
    // Browsers give the clipboard only to https and localhost.
    if (!navigator.clipboard) throw new Error("This page may not use the clipboard. Copy the selected text by hand.");
    await navigator.clipboard.writeText(input.value);
    fill(outcome, "Copied.");
  };
  const box: HTMLElement = el(
    "div",
    "hint stack secret",
    el("strong", {}, "Copy this secret now. It is not shown again."),
    el("p", "quiet", `It verifies the messages to ${channel.url}. ${note}`),
    input,
    el(
      "div",
      "actions",
      actionButton("Copy", outcome, copy),
      button("I have saved it", () => box.remove()),
      outcome,
    ),
  );
  return box;
}
