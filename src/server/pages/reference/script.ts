/** Runs in the browser: the search, and the Send buttons. Replies reach the page only as text. */
export const SCRIPT = String.raw`
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const search = document.getElementById("search");
const plain = (text) => text.toLowerCase().replace(/[-_]/g, " ");

const entries = all("article").map((article) => {
  // Every operation has these, so they would match every search.
  const own = article.cloneNode(true);
  for (const common of all(".shared .inner, .facts, h4, button", own)) common.remove();
  const lead = article.parentElement.querySelector(".lead").textContent;
  const link = document.querySelector('nav a[href="#' + article.id + '"]').parentElement;
  return { article, link, text: plain(lead + " " + own.textContent) };
});

search.addEventListener("input", () => {
  const words = plain(search.value).split(/\s+/).filter(Boolean);
  for (const { article, link, text } of entries) article.hidden = link.hidden = !words.every((word) => text.includes(word));
  for (const group of all("section, nav > ul > li")) group.hidden = all("article, :scope > ul > li", group).every((item) => item.hidden);
  const shown = entries.filter(({ article }) => !article.hidden).length;
  document.getElementById("count").textContent = (words.length ? shown + " of " : "") + entries.length + " operations";
  scrollTo(0, 0);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  search.focus();
});

const loadedAtMs = Math.floor(performance.timeOrigin);
const EXAMPLE_TIMES = { now: loadedAtMs, "now-24h": loadedAtMs - 86400000 };
for (const input of all("[data-time]")) input.value = EXAMPLE_TIMES[input.value] ?? input.value;

// The map keeps its key in the same item, until the tab closes.
const keyInput = document.getElementById("key");
keyInput.value = sessionStorage.getItem("worldmon-key") ?? "";
keyInput.addEventListener("input", () => {
  if (/^[!-~]+$/.test(keyInput.value.trim())) sessionStorage.setItem("worldmon-key", keyInput.value.trim());
  else sessionStorage.removeItem("worldmon-key");
});

const shellWord = (text) => "'" + text.replaceAll("'", "'\\''") + "'";
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

async function send(form) {
  const { verb, path } = form.dataset;
  const body = form.querySelector("textarea")?.value;
  const key = keyInput.value.trim();
  const url = new URL("." + path, location.href);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value.trim()));
  const curl = [
    "curl",
    verb !== "GET" && "-X " + verb,
    key && '-H "X-API-Key: $WORLDMON_API_KEY"',
    body !== undefined && "-H 'Content-Type: application/json' -d " + shellWord(body.replace(/\n\s*/g, " ")),
    shellWord(url.href),
  ];
  const status = element("p", "status", "Waiting for the reply");
  const result = form.closest("article").querySelector(".result");
  result.replaceChildren(element("pre", "command", curl.filter(Boolean).join(" ")), status);
  const startedAt = performance.now();
  try {
    const headers = { ...(key && { "x-api-key": key }), ...(body !== undefined && { "content-type": "application/json" }) };
    const response = await fetch(url, { method: verb, headers, body, cache: "no-store" });
    const json = await response.json();
    const reply = element("pre", "reply", JSON.stringify(json, null, 2));
    reply.tabIndex = 0;
    status.textContent = "Status " + response.status + " in " + Math.round(performance.now() - startedAt) + " ms";
    // Some operations refuse with a 200 that has an error.
    if (response.ok && json.error) status.textContent += ", but with an error: " + json.error;
    status.classList.toggle("failed", !response.ok || Boolean(json.error));
    status.after(reply);
  } catch (error) {
    status.textContent = "No reply: " + error.message;
    status.classList.add("failed");
  }
  result.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target);
});
`;
