import { Cloud } from "../charts/cloud";
import { classColour, css } from "../charts/colours";
import { button, html, part, pool, range, rows, set, write } from "../charts/dom";
import { GraphChart } from "../charts/graph";
import { widthOf } from "../charts/measure";
import type { Draw, PanelHandle } from "../runtime/view";

interface Scene {
  positions: Float32Array;
  edges: Int32Array;
  names: string[];
  /** The column that each node comes from. The rows' own nodes come first. */
  origins: number[];
  header: string[];
  rows: string[][];
  /** Whether all rows are shown, so that they can be edited. */
  is_whole: boolean;
  columns: number[];
  label: number | null;
  label_choices: number[];
}

const MOST_NAMED = 70;

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, unknown, unknown> {
  let shown: Scene;
  let active: number | undefined;
  const activate = (node?: number) => {
    active = node;
    panel.redraw();
  };
  const table = () => [shown.header, ...shown.rows];
  const save = (cells: string[][]) => panel.set({ cells: JSON.stringify(cells) });
  const toggle = (column: number) => {
    const chosen = shown.columns.includes(column)
      ? shown.columns.filter((c) => c !== column)
      : [...shown.columns, column];
    const names = chosen.map((c) => shown.header[c].replace(/[%,]/g, encodeURIComponent));
    panel.set({ columns: names.join(",") || "none" });
  };

  const small = new GraphChart("The graph.", { hover: activate, click: activate });
  const large = new Cloud("The graph.", activate, true);
  const [toggles, body] = [
    html("span", { class: "chips" }),
    html("div", { class: "sheet scrolls", role: "group", "aria-label": "The table" }),
  ];
  const label = html("select");
  label.onchange = () => panel.set({ label: label.value });
  const editing = html(
    "div",
    { class: "tools" },
    button("Add a row", () =>
      save([...table(), shown.header.map((_, column) => (column ? "" : "New"))]),
    ),
    button("Remove the last", () => save(table().slice(0, -1))),
  );
  const tools = html(
    "div",
    { class: "tools" },
    html("div", { class: "modes" }, html("span", {}, "Link by"), toggles),
    html("label", { class: "inline" }, "For the GCN, predict ", label),
  );
  const caption = html("span");
  root.append(
    part(5, caption, body, editing),
    part(
      7,
      "Squares are shared values. A row and its nodes light up together.",
      small.element,
      large.element,
      tools,
    ),
  );

  function cell(row: number, column: number): HTMLInputElement {
    const input = html("input", { type: "text", spellcheck: "false" });
    input.onchange = () => save(table().with(row + 1, shown.rows[row].with(column, input.value)));
    input.onfocus = input.onpointerenter = () => activate(row);
    return input;
  }

  return ({ scene }) => {
    shown = scene;
    const pairs = rows(scene.edges, 2);
    const lit = new Set(pairs.filter((pair) => pair.includes(active ?? -1)).flat()).add(
      active ?? -1,
    );
    const size = scene.origins.length;
    write(caption, scene.is_whole ? "The table" : `The first ${scene.rows.length} rows`);
    editing.hidden = !scene.is_whole;
    body.style.setProperty("--columns", String(scene.header.length));
    pool(body, scene.rows.length + 1, () => html("div")).forEach((line, at) => {
      const row = at - 1;
      line.classList.toggle("lit", row >= 0 && lit.has(row));
      pool(line, scene.header.length, (column) => (at ? cell(row, column) : html("b"))).forEach(
        (element, column) => {
          if (!(element instanceof HTMLInputElement)) {
            write(element, scene.header[column]);
            return;
          }
          set(element, {
            "aria-label": `${scene.header[column]}, row ${at}`,
            readonly: !scene.is_whole && "",
          });
          if (element !== document.activeElement) element.value = scene.rows[row][column];
        },
      );
    });
    pool(toggles, scene.header.length - 1, (at) => button("", () => toggle(at + 1))).forEach(
      (chip, at) => {
        write(chip, scene.header[at + 1]);
        set(chip, { "aria-pressed": String(scene.columns.includes(at + 1)) });
      },
    );
    pool(label, scene.label_choices.length, () => html("option")).forEach((option, at) => {
      write(option, scene.header[scene.label_choices[at]]);
    });
    label.value = scene.header[scene.label ?? -1] ?? "";
    set(label.parentElement as HTMLElement, { hidden: scene.label === null && "" });

    const colours = range(scene.header.length).map((column) =>
      column ? classColour(column - 1) : "baseline",
    );
    small.element.hidden = size > MOST_NAMED;
    large.element.hidden = size <= MOST_NAMED;
    if (size > MOST_NAMED) {
      const selected = active !== undefined && active < size ? active : undefined;
      const isSquare = (node: number) => scene.origins[node] > 0;
      const neighbours = [...lit].filter((node) => node >= 0);
      large.draw({
        positions: scene.positions,
        edges: scene.edges,
        groups: scene.origins,
        colours,
        isSquare,
        selected,
        neighbours,
        aspect: 0.85,
      });
      return;
    }
    const isRoomy = widthOf(small.element) > 450 || !scene.origins.some(Boolean);
    small.draw(
      rows(scene.positions, 2).map(([x, y], node) => ({
        x,
        y,
        title: scene.names[node],
        note: isRoomy || scene.origins[node] || lit.has(node) ? scene.names[node].slice(0, 14) : "",
        fill: css(colours[scene.origins[node]], scene.origins[node] ? 0.8 : 0.2),
        square: scene.origins[node] > 0,
        halo: lit.has(node) ? (node === active ? "model" : "model-faint") : undefined,
      })),
      pairs.map(([from, to]) => ({
        from,
        to,
        ...((from === active || to === active) && { colour: "model", width: 2.4 }),
      })),
      { radius: 7, aspect: 1.15, tallest: 500, margin: 38 },
    );
  };
}
