// Building elements. Children that are strings become text, so nothing here can inject markup.

export type Attributes = Record<string, string | number | boolean | undefined>;
type Child = Node | string;

/** Undefined and false remove an attribute. Unchanged ones are left alone, which is faster. */
export function set<E extends Element>(element: E, attributes: Attributes): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) element.removeAttribute(name);
    else if (element.getAttribute(name) !== String(value))
      element.setAttribute(name, String(value));
  }
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

export function find<E extends Element = HTMLElement>(root: ParentNode, selector: string): E {
  const found = root.querySelector<E>(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return found;
}

export function write(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Give `parent` exactly `count` children. Those that stay keep their focus. */
export function pool<E extends Element>(
  parent: Element,
  count: number,
  make: (index: number) => E,
): E[] {
  const children = [...parent.children] as E[];
  for (const spare of children.splice(count)) spare.remove();
  while (children.length < count) children.push(parent.appendChild(make(children.length)));
  return children;
}

export function button(label: string, onClick: () => void, attributes: Attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** A captioned part of a figure, `span` twelfths wide where there is room. */
export function part(span: number, caption: Child, ...children: Child[]): HTMLElement {
  const element = html("figure", {}, html("figcaption", {}, caption), ...children);
  element.style.setProperty("--span", String(span));
  return element;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** Frames carry arrays flat. This cuts one back into rows. */
export function rows(flat: ArrayLike<number>, width: number): number[][] {
  const places = range(width);
  return range(flat.length / width).map((row) => places.map((at) => flat[row * width + at]));
}
