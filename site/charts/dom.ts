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

/** A button that has the focus hands it to a neighbour first, or the keyboard would lose its place. */
export function disable(element: HTMLButtonElement, isDisabled: boolean): void {
  if (isDisabled && document.activeElement === element) {
    const all = [...(element.closest(".panel")?.querySelectorAll("button") ?? [])];
    const usable = all.filter((x) => x === element || (!x.disabled && x.offsetParent));
    (usable[usable.indexOf(element) - 1] ?? usable[1])?.focus({ preventScroll: true });
  }
  element.disabled = isDisabled;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function rows(grid: ArrayLike<number> & { shape: number[] }): number[][] {
  const [count, width] = grid.shape;
  const places = range(width);
  return range(count).map((row) => places.map((at) => grid[row * width + at]));
}
