// A matrix of shaded cells, with their numbers where there is room. Cells answer to hover and focus.

import { css } from "./colours";
import { html, pool, set, svg, write } from "./dom";
import { rove } from "./keys";
import { widthOf } from "./measure";

export type Cell = [row: number, column: number];

export interface MatrixData {
  rowNames: string[];
  columnNames: string[];
  values: ArrayLike<number>;
  colour: string;
  /** The value with the strongest colour. */
  high: number;
  /** A cell's number. Without it, cells show colour only. */
  format?: (value: number) => string;
  title(row: number, column: number, value: number): string;
  /** Outline this row, or one cell of it. */
  outlined?: [row: number, column?: number];
  largestCell?: number;
}

export class Matrix {
  private readonly cells = svg("g");
  private readonly names = svg("g", { "aria-hidden": true });
  private readonly outline = svg("rect", { class: "outline" });
  private readonly plot = svg("svg", { role: "group" }, this.names, this.cells, this.outline);
  readonly element = html("div", { class: "chart matrix" }, this.plot);
  private columns = 1;
  private drawn: unknown[] = [];
  private readonly refreshKeys = rove(this.plot, ".cell", () => this.columns);

  constructor(label: string, events: { hover?(cell?: Cell): void; click?(cell: Cell): void }) {
    this.plot.ariaLabel = label;
    const cellOf = ({ target }: Event): Cell | undefined => {
      const index = (target as Element).closest<SVGElement>(".cell")?.dataset.index;
      return index
        ? [Math.floor(Number(index) / this.columns), Number(index) % this.columns]
        : undefined;
    };
    for (const name of ["pointerover", "focusin"]) {
      this.cells.addEventListener(name, (event) => events.hover?.(cellOf(event)));
    }
    for (const name of ["pointerleave", "focusout"]) {
      this.cells.addEventListener(name, () => events.hover?.(undefined));
    }
    this.cells.addEventListener("click", (event) => {
      const cell = cellOf(event);
      if (cell) events.click?.(cell);
    });
  }

  draw(data: MatrixData): void {
    const { rowNames, columnNames, outlined, largestCell = 34 } = data;
    const longest = (names: string[]) => Math.max(...names.map((name) => name.length));
    const left = 7 + 6.5 * longest(rowNames);
    const slanted = longest(columnNames) > 2;
    const top = slanted ? 12 + 5.2 * longest(columnNames) : 16;
    const room = widthOf(this.element) - left - (slanted ? 24 : 2);
    const size = Math.max(Math.min(room / columnNames.length, largestCell), 1);
    const wanted = [data.values, size];
    if (wanted.some((part, index) => part !== this.drawn[index])) {
      this.drawn = wanted;
      this.columns = columnNames.length;
      const width = left + size * this.columns + (slanted ? 24 : 2);
      set(this.plot, { width, height: top + size * rowNames.length + 2 });
      this.drawNames(data, left, top, size, slanted);
      this.drawCells(data, left, top, size);
    }
    const [row = 0, column] = outlined ?? [];
    set(this.outline, {
      x: left + size * (column ?? 0),
      y: top + size * row,
      width: outlined ? size * (column === undefined ? this.columns : 1) : 0,
      height: size,
    });
  }

  private drawNames(data: MatrixData, left: number, top: number, size: number, slanted: boolean) {
    const every = (room: number) => (_: unknown, index: number) =>
      index % Math.ceil(room / size) === 0;
    const rows = data.rowNames.map((name, row) =>
      svg("text", { x: left - 5, y: top + size * (row + 0.5) + 4, "text-anchor": "end" }, name),
    );
    const columns = data.columnNames.map((name, column) => {
      const at = `translate(${left + size * (column + 0.5)},${top - 5})`;
      const turned = slanted
        ? { transform: `${at}rotate(-50)` }
        : { transform: at, "text-anchor": "middle" };
      return svg("text", turned, name);
    });
    this.names.replaceChildren(
      ...rows.filter(every(11)),
      ...columns.filter(every(slanted ? 12 : 16)),
    );
  }

  private drawCells(data: MatrixData, left: number, top: number, size: number): void {
    const cells = pool(this.cells, data.values.length, (index) =>
      svg("g", { class: "cell", role: "img", "data-index": index }, svg("rect"), svg("text")),
    );
    cells.forEach((cell, index) => {
      const [row, column] = [Math.floor(index / this.columns), index % this.columns];
      const value = data.values[index];
      const [box, text] = cell.children;
      const [x, y] = [left + size * column, top + size * row];
      const format = size >= 24 ? data.format : undefined;
      const strength = Math.min(value / data.high, 1) * (format ? 0.5 : 1);
      set(cell, { "aria-label": data.title(row, column, value) });
      set(box, { x, y, width: size, height: size, fill: css(data.colour, strength) });
      set(text, { x: x + size / 2, y: y + size / 2 + 4, class: value ? undefined : "zero" });
      write(text, format?.(value) ?? "");
    });
    this.refreshKeys();
  }
}
