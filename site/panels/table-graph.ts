// A table whose cells can be edited, and whose rows light up with their nodes.

import { html, pool, set, write } from "../charts/dom";
import type { Sheet } from "../runtime/types";
import { type PanelHandle, point, type View, type Views } from "../runtime/view";

function sheet(panel: PanelHandle): View<Sheet> {
  const element = html("div", { class: "sheet scrolls", role: "group", "aria-label": "The table" });
  let chart: Sheet;

  function cell(row: number, column: number): HTMLElement {
    if (row < 0) return html("b");
    const input = html("input", { type: "text", spellcheck: "false" });
    input.onchange = () => panel.send(chart.on_edit, row, column, input.value);
    input.onfocus = input.onpointerenter = () => point(panel, { row });
    return input;
  }

  function draw(next: Sheet): void {
    chart = next;
    const { header, rows, on_edit } = chart;
    const lit = [panel.pointed?.row, ...(panel.pointed?.neighbours ?? [])];
    element.style.setProperty("--columns", String(header.length));
    pool(element, rows.length + 1, () => html("div")).forEach((line, at) => {
      line.classList.toggle("lit", lit.includes(at - 1));
      pool(line, header.length, (column) => cell(at - 1, column)).forEach((made, column) => {
        if (made instanceof HTMLInputElement) {
          set(made, { "aria-label": `${header[column]}, row ${at}`, readonly: !on_edit && "" });
          const isNewer = made === document.activeElement || (panel.isWaiting && made.value);
          if (!isNewer) made.value = rows[at - 1][column];
        } else write(made, header[column]);
      });
    });
  }
  return { element, draw };
}

export default { Sheet: sheet } satisfies Views;
