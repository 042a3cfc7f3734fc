// A table of numbers, which scrolls within itself where it does not fit.

import { html } from "./dom";

type Cell = string | Node;

export class Table {
  readonly element: HTMLElement;

  constructor(label: string) {
    this.element = html("div", {
      class: "scrolls",
      tabindex: 0,
      role: "group",
      "aria-label": label,
    });
  }

  draw(head: string[], body: Cell[][], foot: Cell[][] = []): void {
    const row = (tag: "td" | "th") => (cells: Cell[]) =>
      html("tr", {}, ...cells.map((cell) => html(cell === "" ? "td" : tag, {}, cell)));
    this.element.replaceChildren(
      html(
        "table",
        { class: "numbers" },
        html("thead", {}, row("th")(head)),
        html("tbody", {}, ...body.map(row("td"))),
        html("tfoot", {}, ...foot.map(row("th"))),
      ),
    );
  }
}
