// Keyboard use of figures that have many small parts.

export const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

type Focusable = HTMLElement | SVGElement;

/**
 * Make the items of `group` one stop for the Tab key. Arrows move among them, by `columns` for up
 * and down, and Enter or Space clicks one. Call the result after the items change.
 */
export function rove(group: Focusable, selector: string, columns = () => 1): () => void {
  const items = () => [...group.querySelectorAll<Focusable>(selector)];
  let current = 0;
  const refresh = () => {
    const all = items();
    current = Math.max(0, Math.min(current, all.length - 1));
    all.forEach((item, index) => {
      const wanted = index === current ? "0" : "-1";
      if (item.getAttribute("tabindex") !== wanted) item.setAttribute("tabindex", wanted);
    });
  };
  group.addEventListener("focusin", ({ target }) => {
    const index = items().indexOf(target as Focusable);
    if (index >= 0) current = index;
    refresh();
  });
  group.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event as KeyboardEvent;
    const all = items();
    const arrow = ARROWS[key];
    if (!all.includes(target as Focusable) || shiftKey) return;
    if (arrow) all.at((current + arrow[0] + arrow[1] * columns()) % all.length)?.focus();
    else if (key === "Enter" || key === " ") {
      target?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else return;
    event.preventDefault();
  });
  return refresh;
}
