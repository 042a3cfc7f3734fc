// A table. A long one scrolls under its total, and one too wide for its place lists each row's cells.

import type { Table, Typed } from "../runtime/types";
import type { View } from "../runtime/view";
import { css, signColour } from "./colours";
import { html, set } from "./dom";
import { fixed, formatAs } from "./format";
import { widthOf } from "./measure";

type Cell = Table["total"][number] | HTMLElement;

const MOST_ROWS_IN_VIEW = 20;
const [CHARACTER, PADDING, WRAPPED] = [6.6, 10, 16]; // pixels, pixels and characters

function strip(values: Typed | number[]): HTMLElement {
  const largest = Math.max(...values.map(Math.abs));
  const cells = Array.from(values, (value) => {
    const cell = html("i", { title: fixed(value) });
    cell.style.background = css(signColour(value), Math.abs(value) / largest);
    return cell;
  });
  const label = Array.from(values, (value) => fixed(value, 1)).join(", ");
  return html("span", { class: "strip", role: "img", "aria-label": label }, ...cells);
}

function content(cell: Cell): string | HTMLElement {
  if (typeof cell !== "object") return formatAs("precise", cell ?? "");
  if (cell === null || cell instanceof HTMLElement) return cell ?? "";
  if (cell.kind === "Strip") return strip(cell.values);
  return html("span", { style: `color: ${css(cell.colour)}` }, cell.text);
}

export function table() {
  const element = html("div", { class: "scrolls", tabindex: 0, role: "group" });
  function draw(chart: Pick<Table, "head" | "caption" | "total"> & { rows: Cell[][] }): void {
    const { head, caption } = chart;
    const row = (tag: "td" | "th", cells: Cell[]) =>
      html(
        "tr",
        {},
        ...cells.map((cell, at) =>
          html(cell === "" ? "td" : tag, { "data-label": head[at] }, content(cell)),
        ),
      );
    const rows = chart.rows.map((cells) => row("td", cells));
    const total = chart.total.length ? [row("th", chart.total)] : [];
    // Headings and the first column can wrap. Reckoning the width is far quicker than measuring it.
    const widths = head.map((name, at) => {
      const lengths = [...rows, ...total].map((line) => line.cells[at]?.textContent?.length ?? 0);
      const longest = lengths.reduce((a, b) => Math.max(a, b), 0);
      const words = name.split(" ").map(({ length }) => length);
      return Math.max(at ? longest : Math.min(longest, WRAPPED), ...words) * CHARACTER + PADDING;
    });
    const isListed = widths.reduce((a, b) => a + b, 0) > widthOf(element);
    set(element, { "aria-label": caption || "A table" });
    element.classList.toggle("whole", rows.length <= MOST_ROWS_IN_VIEW);
    element.replaceChildren(
      html(
        "table",
        { class: isListed ? "numbers listed" : "numbers" },
        html("thead", {}, row("th", head)),
        html("tbody", {}, ...rows),
        html("tfoot", {}, ...total),
      ),
    );
  }
  return { element, draw } satisfies View<Table>;
}
