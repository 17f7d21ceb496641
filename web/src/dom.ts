// All text reaches the page through here, as text nodes. Nothing is ever parsed as markup.
export type Child = Node | string | false | undefined;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(
    document.createElement(tag),
    typeof properties === "string" ? { className: properties } : properties,
  );
  fill(element, ...children);
  return element;
}

/** Replaces an element's content. What was unfolded stays so, and focus moves to the button of the same value or place. */
export function fill(element: Element, ...children: Child[]): void {
  const controls = (): HTMLElement[] => [...element.querySelectorAll<HTMLElement>("a, button, summary")];
  const focused = element.contains(document.activeElement)
    ? controls().indexOf(document.activeElement as HTMLElement)
    : -1;
  const { value } = (document.activeElement ?? {}) as Partial<HTMLButtonElement>;
  const wasOpen = [...element.querySelectorAll("details")].filter(({ open }) => open).map(summaryOf);
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  for (const details of element.querySelectorAll("details")) details.open ||= wasOpen.includes(summaryOf(details));
  if (focused < 0) return;
  const same = value ? element.querySelector<HTMLElement>(`button[value="${CSS.escape(value)}"]`) : null;
  (same ?? controls()[focused])?.focus({ preventScroll: true });
}

const summaryOf = (details: Element): string | undefined => details.firstElementChild?.textContent;

export function svg(viewBox: string, path: string, className: string): SVGElement {
  const make = (tag: string): SVGElement => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [picture, shape] = [make("svg"), make("path")];
  shape.setAttribute("d", path);
  for (const [name, value] of Object.entries({
    viewBox,
    class: className,
    "aria-hidden": "true",
    preserveAspectRatio: "none",
  })) {
    picture.setAttribute(name, value);
  }
  picture.append(shape);
  return picture;
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** A provider's link, which shows where it leads. Anything but a web address gives nothing. */
export function outsideLink(url: string | undefined, label?: string): HTMLElement | undefined {
  if (!url || !/^https?:\/\//i.test(url) || !URL.canParse(url)) return undefined;
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label ?? `${new URL(url).hostname} ↗`);
}
