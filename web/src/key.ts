// The API key, and the dialog that asks for it. /docs reads the same item.
import { byId, fill } from "./dom.js";

const KEY_ITEM = "worldmon-key";

const dialog = byId<HTMLDialogElement>("key-dialog");
const input = byId<HTMLInputElement>("key");
const opener = byId("open-key");
let asking: Promise<void> | undefined;
let wasDismissed = false;

export const apiKey = (): string | null => sessionStorage.getItem(KEY_ITEM);

/** Settles once the dialog is closed. */
export const keyEntered = (): Promise<void> | undefined => asking;

/** For a refused request. Once the dialog has been dismissed, only the user opens it again. */
export function askForKey(reason: string): void {
  opener.hidden = false;
  if (!wasDismissed) asking ??= showDialog(reason);
}

/** All that the page shows, errors included, came with the old key. The address keeps the view across the reload. */
export async function changeKey(): Promise<void> {
  const before = apiKey();
  asking ??= showDialog("");
  await asking;
  if (apiKey() !== before) location.reload();
}

function showDialog(reason: string): Promise<void> {
  const before = apiKey();
  fill(byId("key-reason"), reason);
  byId("forget-key").hidden = !before;
  input.value = "";
  dialog.showModal();
  return new Promise((done) => {
    dialog.onclose = () => {
      wasDismissed = apiKey() === before;
      input.value = "";
      asking = undefined;
      done();
    };
  });
}

/** One request tries the key, as a wrong one on every layer's would use up the server's allowance of bad keys. */
async function refusalOf(key: string): Promise<string | undefined> {
  try {
    const response = await fetch("api/system/v1/get-catalog", { headers: { "x-api-key": key }, cache: "no-store" });
    if (response.ok) return undefined;
    const { error, message } = (await response.json()) as { error: string; message: string };
    return error === "insufficient_scope" ? undefined : message;
  } catch {
    return "The server did not answer. Try again.";
  }
}

dialog.onsubmit = async (event) => {
  event.preventDefault();
  const key = input.value.trim();
  const refusal = await refusalOf(key);
  if (!dialog.open) return;
  if (refusal) {
    fill(byId("key-reason"), refusal);
    return input.select();
  }
  sessionStorage.setItem(KEY_ITEM, key);
  dialog.close();
};
// Escape closes the dialog, and not the panel behind it.
dialog.onkeydown = (event) => event.stopPropagation();
byId("dismiss-key").onclick = () => dialog.close();
byId("forget-key").onclick = () => {
  sessionStorage.removeItem(KEY_ITEM);
  location.reload();
};
opener.onclick = changeKey;
opener.hidden = !apiKey();
