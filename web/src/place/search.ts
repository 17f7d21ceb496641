import isoCodes from "i18n-iso-countries/codes.json" with { type: "json" };
import type { events } from "../../../client/src/index.js";
import { api } from "../api.js";
import { el, fill } from "../dom.js";
import { amount, countryName, words } from "../format.js";
import { capitalised, counted, messageOf } from "../forms.js";

export interface Suggestion {
  id: string;
  name: string;
  detail: string;
}

const TYPING_PAUSE_MS = 150;
const MOST_SUGGESTIONS = 8;
let boxCount = 0;

/** Such as "City · Illinois, United States · 116,565 people". */
export function describePlace({ type, province, country, population }: events.Place): string {
  const within = type === "COUNTRY" ? "" : [province, countryName(country)].filter(Boolean).join(", ");
  return [capitalised(words(type)), within, amount(population, "people")].filter(Boolean).join(" · ");
}

function allCountries(): Suggestion[] {
  return isoCodes
    .map(([code = ""]) => ({ id: `country:${code}`, name: countryName(code) ?? code, detail: "" }))
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
}

/** A combobox of places. While it is empty it lists every country and territory. */
export function placeSearch(label: string, pick: (place: Suggestion) => void): HTMLElement {
  const id = `places-${++boxCount}`;
  const input = el("input", { type: "text", role: "combobox", ariaLabel: label, placeholder: label });
  Object.assign(input, { ariaAutoComplete: "list", autocomplete: "off", spellcheck: false, enterKeyHint: "search" });
  input.setAttribute("aria-controls", id);
  const list = el("ul", { id, role: "listbox", ariaLabel: "Places", tabIndex: -1 });
  const status = el("p", { className: "quiet", role: "status" });
  const popup = el("div", "suggestions", list, status);
  let suggestions: Suggestion[] = [];
  let active = -1;
  let search: AbortController | undefined;
  let searched: Promise<void> | undefined;

  function activate(index: number): void {
    active = index;
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = String(at === index);
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
    list.children[index]?.scrollIntoView({ block: "nearest" });
  }

  function show(found: Suggestion[], message: string): void {
    suggestions = found;
    const options = found.map((place, index) =>
      el(
        "li",
        { id: `${id}-${index}`, role: "option", onclick: () => choose(place) },
        place.name,
        place.detail && el("span", "quiet", place.detail),
      ),
    );
    fill(list, ...options);
    fill(status, message);
    popup.hidden = !message;
    list.hidden = found.length === 0;
    input.ariaExpanded = String(found.length > 0);
    activate(input.value.trim() && found.length > 0 ? 0 : -1);
  }

  function close(): void {
    search?.abort();
    show([], "");
  }

  function choose(place: Suggestion): void {
    input.value = "";
    close();
    pick(place);
  }

  async function suggest(): Promise<void> {
    search?.abort();
    search = new AbortController();
    const { signal } = search;
    const query = input.value.trim();
    if (!query) return show(allCountries(), "Or type a city, sea, strait or airport.");
    await new Promise((done) => setTimeout(done, TYPING_PAUSE_MS));
    try {
      const { places, truncated } = await api.events.listPlaces({ query, limit: MOST_SUGGESTIONS }, { signal });
      signal.throwIfAborted();
      const found = places.map((place) => ({ ...place, detail: describePlace(place) }));
      if (found.length === 0) show([], `No place is called “${query}”. States and provinces are not listed.`);
      else show(found, truncated ? "There are more: keep typing." : counted(found.length, "place"));
    } catch (error) {
      if (!signal.aborted) show([], `The search failed. ${messageOf(error)}`);
    }
  }

  function open(): void {
    searched = suggest();
  }

  input.oninput = open;
  input.onclick = () => popup.hidden && open();
  input.onblur = close;
  input.onkeydown = async (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape" && (input.value || !popup.hidden)) {
      event.stopPropagation();
      if (popup.hidden) input.value = "";
      close();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (popup.hidden) open();
      const count = suggestions.length;
      if (count > 0) activate(event.key === "ArrowDown" ? (active + 1) % count : (active < 1 ? count : active) - 1);
    } else if (event.key === "Enter") {
      event.preventDefault();
      if (popup.hidden && input.value.trim()) open();
      // A quick typist means the best match for all that was typed, not the list that still shows.
      const awaited = searched;
      await awaited;
      const place = suggestions[active];
      if (place && awaited === searched) choose(place);
    }
  };
  // A press on the list must not blur the input, which would close the list before the click.
  popup.onmousedown = (event) => event.preventDefault();
  close();
  return el("div", "search", input, popup);
}
