import { css, signColour } from "../charts/colours";
import { Curve } from "../charts/curve";
import { button, html, part, range, rows, write } from "../charts/dom";
import { fixed, number } from "../charts/format";
import { type EdgeMark, GraphChart } from "../charts/graph";
import { type Cell, Matrix } from "../charts/matrix";
import { Modes } from "../charts/modes";
import { Table } from "../charts/table";
import type { Draw, PanelHandle } from "../runtime/view";
import { drawArithmetic } from "./message-passing/arithmetic";
import { GraphEditor } from "./message-passing/editor";

interface Scene {
  aggregation: string;
  positions: Float32Array;
  edges: Int32Array;
  adjacency: Float32Array;
  /** Only a graph from a file has these, and it cannot be edited. */
  names: string[];
  degree_matrix: Int32Array;
  weights: Float32Array;
  distinctness: number[];
  most_nodes: number;
}

interface Frame {
  layer: number;
  node: number;
  values: number[];
  senders: number[];
  degree: number;
  degrees: Int32Array;
  weights: Float32Array;
  messages: number[];
  result: number;
  field: Uint8Array;
}

interface Settings {
  self_loops: boolean;
  signal: number[];
}

const WEIGHT_CAPTIONS: Record<string, string> = {
  symmetric: "Â: each link over √(dᵢ dⱼ)",
  mean: "Â: each link over dᵢ",
  sum: "Â: the links as they are",
  max: "Â: who is heard (max has no weights)",
  own: "Â: who is heard (your function does the rest)",
};

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, Frame, Settings> {
  /** What the pointer or the focus is on: a node, or the message to a node from another. */
  let hovered: [number, number?] | undefined;
  let linkingFrom: number | undefined;
  let shown = { layer: 0, most: 0 };
  const hover = (target?: [number, number?]) => {
    hovered = target;
    panel.redraw();
  };
  const select = (node: number) => panel.set({ node: String(node) });

  const editor = new GraphEditor(panel);
  const mode = new Modes(
    "Click to",
    { signal: "Place signal", select: "Select", link: "Link", remove: "Remove" },
    () => {
      linkingFrom = undefined;
      panel.redraw();
    },
  );
  const graph = new GraphChart("The graph, with each node's value.", {
    hover: (node) => hover(node === undefined ? undefined : [node]),
    move: (node, x, y) => editor.move(node, x, y),
    clickEmpty: (x, y) => mode.value === "link" && editor.addNode(x, y),
    click(node) {
      if (mode.value === "signal") panel.toggle("signal", node);
      else if (mode.value === "select") select(node);
      else if (mode.value === "remove") editor.removeNode(node);
      else {
        if (linkingFrom !== undefined && linkingFrom !== node) editor.toggleEdge(linkingFrom, node);
        linkingFrom = linkingFrom === undefined ? node : undefined;
        panel.redraw();
      }
    },
  });
  const stepLayers = (by: number) => () => {
    const from = root.closest("[data-state=running]") ? shown.layer : Number(panel.text("layers"));
    panel.pause();
    panel.set({ layers: String(Math.min(Math.max(from + by, 0), shown.most)) });
  };
  panel.handle("back", stepLayers(-1));
  panel.handle("forward", stepLayers(1));

  const matrices = ["The adjacency matrix A", "The degree matrix D", "The weights Â"].map(
    (label) => new Matrix(label, { hover, click: ([row]: Cell) => select(row) }),
  );
  const [graphCaption, adjacencyCaption, weightsCaption, sumCaption] = range(4).map(() =>
    html("span"),
  );
  const sum = new Table("Arithmetic");
  const curve = new Curve();
  const tools = html(
    "div",
    { class: "tools" },
    mode.element,
    button("Add a node", () => editor.addNodeInSpace()),
  );
  root.append(
    part(7, graphCaption, graph.element, tools),
    html(
      "div",
      { class: "stack" },
      part(5, sumCaption, sum.element),
      part(5, "Over-smoothing: how distinct the nodes stay", curve.element),
    ),
    part(4, adjacencyCaption, matrices[0].element),
    part(4, "D: how many links each node has", matrices[1].element),
    part(4, weightsCaption, matrices[2].element),
  );

  return ({ scene, frame, settings }) => {
    const size = frame.values.length;
    const nodes = range(size);
    shown = { layer: frame.layer, most: scene.distinctness.length - 1 };
    editor.laidOut = rows(scene.positions, 2);
    editor.locked = scene.names.length > 0;
    tools.classList.toggle("locked", editor.locked);
    editor.mostNodes = scene.most_nodes;
    const [row, column] =
      hovered && Math.max(hovered[0], hovered[1] ?? 0) < size ? hovered : [frame.node];
    const lit = (a: number, b: number) =>
      (a === row && (column ?? b) === b) || (b === row && (column ?? a) === a);
    const loops = settings.self_loops ? [[row, row]] : [];
    const edges = [...rows(scene.edges, 2), ...loops].map(
      ([from, to]): EdgeMark => ({ from, to, ...(lit(from, to) && { colour: "ink", width: 2.4 }) }),
    );
    const largest = Math.max(...frame.values.map(Math.abs)) || 1;
    graph.draw(
      editor.laidOut.map(([x, y], node) => ({
        x,
        y,
        text: String(node),
        note:
          node === row
            ? `${scene.names[node] ?? ""} ${number(frame.values[node], 2)}`
            : size <= 16
              ? number(frame.values[node], 2)
              : "",
        title: `Node ${node}${scene.names[node] ? ` (${scene.names[node]})` : ""}, value ${number(frame.values[node])}`,
        fill: css(
          signColour(frame.values[node]),
          0.75 * Math.sqrt(Math.abs(frame.values[node]) / largest),
        ),
        square: settings.signal.includes(node),
        halo:
          node === (linkingFrom ?? frame.node)
            ? "model"
            : frame.field[node]
              ? "model-faint"
              : undefined,
      })),
      edges,
      size <= 16 ? { radius: 15, aspect: 0.72, margin: 40 } : { radius: 10, aspect: 1, margin: 22 },
    );
    write(
      graphCaption,
      mode.value === "link"
        ? "Click two nodes to link or unlink them, or an empty place to add a node."
        : `Squares started at 1. The halos mark the ${frame.layer}-hop field of node ${frame.node}.`,
    );

    const names = nodes.map(String);
    [scene.adjacency, scene.degree_matrix, scene.weights].forEach((values, index) => {
      matrices[index].draw({
        rowNames: names,
        columnNames: names,
        values,
        colour: "model",
        high: Math.max(...values) || 1,
        format: (value) => (Number.isInteger(value) ? String(value) : fixed(value).slice(1)),
        title: (i, j, value) => `Row ${i}, column ${j}: ${number(value)}`,
        outlined: [row, column],
      });
    });
    write(
      adjacencyCaption,
      settings.self_loops ? "A + I: who is linked, with self-loops" : "A: who is linked",
    );
    write(weightsCaption, WEIGHT_CAPTIONS[scene.aggregation]);

    write(sumCaption, `What node ${frame.node} hears in layer ${frame.layer || 1}`);
    drawArithmetic(sum, { ...frame, aggregation: scene.aggregation });
    curve.draw({
      x: range(scene.distinctness.length),
      series: [{ label: scene.aggregation, values: scene.distinctness, colour: "model" }],
      xLabel: "layers",
      yRange: [0, 1],
      marker: frame.layer,
      height: 150,
    });
  };
}
