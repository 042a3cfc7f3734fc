import { attentionArrows, onCircle } from "../charts/attention";
import { classColour, css } from "../charts/colours";
import { Curve } from "../charts/curve";
import { button, html, part, pool, range, rows, set, write } from "../charts/dom";
import { fixed, share } from "../charts/format";
import { GraphChart } from "../charts/graph";
import { Table } from "../charts/table";
import type { Draw, PanelHandle } from "../runtime/view";

interface Scene {
  model_name: string;
  size: number;
  first_name: number;
  labels: Int32Array;
  class_names: string[];
  model: string;
  witnesses?: Uint8Array;
  positions?: Float32Array;
  edges?: Int32Array;
}

interface Frame {
  node: number;
  head: number;
  senders: Int32Array;
  degrees: Int32Array;
  features: Float32Array | null;
  projected: Float32Array;
  scores: Float32Array | null;
  heads: number;
  weights: Float32Array;
  result: Float32Array;
  curves: Record<string, Float32Array>;
}

interface Settings {
  model: string;
  epochs: number;
}

const SCORE_RULES: Record<string, string> = {
  gat: "LeakyReLU(a·Whᵢ + b·Whⱼ)",
  gatv2: "a·LeakyReLU(Vhᵢ + Whⱼ)",
  own: "your function",
};

const vector = (values: ArrayLike<number>) =>
  `(${Array.from(values, (value) => fixed(value, 1)).join(", ")})`;

function drawSteps(table: Table, scene: Scene, frame: Frame, model: string): void {
  const senders = [...frame.senders];
  const perSender = (flat: Float32Array) => rows(flat, flat.length / senders.length);
  const features = frame.features && perSender(frame.features);
  const projected = perSender(frame.projected);
  const degree = frame.degrees[senders.indexOf(frame.node)];
  const single = frame.head > 0 || !frame.scores;
  const columns: [string, (at: number) => string][] = [
    [
      "From",
      (at) => (senders[at] === frame.node ? "itself" : `node ${senders[at] + scene.first_name}`),
    ],
  ];
  if (features) columns.push(["Features h", (at) => vector(features[at])]);
  if (single) columns.push(["1. Project: Wh", (at) => vector(projected[at])]);
  if (!frame.scores) {
    columns.push(["2. No score", (at) => `1/√(${degree}·${frame.degrees[at]})`]);
  } else if (single) {
    const { scores } = frame;
    const rule = SCORE_RULES[model];
    columns.push([`2. Score: ${rule}`, (at) => fixed(scores[at])]);
  }
  const weighing = !frame.scores
    ? "3. Fixed weight"
    : single
      ? "3. Softmax: α"
      : "Mean α of the heads";
  columns.push([weighing, (at) => fixed(frame.weights[at], 3)]);
  const total = single ? "4. Weighted sum" : "Mean of the heads' sums";
  table.draw(
    columns.map(([name]) => name),
    range(senders.length).map((at) => columns.map(([, cell]) => cell(at))),
    [[total, ...new Array(columns.length - 2).fill(""), vector(frame.result)]],
  );
}

export default function view(root: HTMLElement, panel: PanelHandle): Draw<Scene, Frame, Settings> {
  let names: number[] = [];
  const graph = new GraphChart("The graph, with arrows into the selected node.", {
    click: (place) => panel.set({ node: String(names[place]) }),
  });
  const nodeInput = html("input", { type: "number" });
  nodeInput.oninput = () =>
    nodeInput.value && nodeInput.validity.valid && panel.set({ node: nodeInput.value });
  const heads = html("span", { class: "chips" });
  const headTools = html("div", { class: "modes" }, html("span", {}, "Head"), heads);
  const [caption, stepsCaption] = [html("span"), html("span")];
  const [accuracy, attention] = [new Curve(), new Curve()];
  const steps = new Table("The steps");
  root.append(
    part(
      7,
      caption,
      graph.element,
      html(
        "div",
        { class: "tools" },
        html("label", { class: "inline" }, "Node", nodeInput),
        headTools,
      ),
    ),
    html(
      "div",
      { class: "stack" },
      part(5, "Weight on informative edges", attention.element),
      part(5, "Test accuracy", accuracy.element),
    ),
    part(12, stepsCaption, steps.element),
  );

  return ({ scene, frame, settings }) => {
    const senders = [...frame.senders];
    const neighbours = senders.filter((sender) => sender !== frame.node);
    const shown = scene.positions ? range(scene.size) : [frame.node, ...neighbours];
    const places = scene.positions
      ? rows(scene.positions, 2).map(([x, y]) => ({ x, y }))
      : [
          { x: 0.5, y: 0.5 },
          ...neighbours.map((_, at) => onCircle(at + 1 + senders.length / 4, senders.length)),
        ]; // the east is left for the loop
    names = shown.map((node) => node + scene.first_name);
    const isFive = scene.first_name === 1;
    const others = rows(scene.edges ?? [], 2).filter((edge) => !edge.includes(frame.node));
    graph.draw(
      shown.map((node, at) => ({
        ...places[at],
        text: String(names[at]),
        title: `Node ${names[at]}${scene.witnesses?.[node] ? ", a witness" : ""}`,
        fill:
          (isFive && !scene.witnesses?.[node]) || scene.labels[node] < 0
            ? css("wash")
            : css(classColour(scene.labels[node]), 0.5),
        square: Boolean(scene.witnesses?.[node]),
        halo: node === frame.node ? "model" : undefined,
      })),
      [
        ...others.map(([from, to]) => ({ from, to, opacity: 0.7 })),
        ...attentionArrows(
          shown.indexOf(frame.node),
          senders.map((node) => shown.indexOf(node)),
          frame.weights,
          () => shown.length <= 20,
        ),
      ],
      shown.length > 20
        ? { radius: 10, aspect: 1, margin: 24 }
        : { radius: 16, aspect: 0.85, margin: 56 },
    );
    const name = frame.node + scene.first_name;
    write(
      caption,
      `Whom node ${name} listens to.${scene.witnesses ? " Squares are witnesses." : ""}`,
    );
    set(nodeInput, { min: scene.first_name, max: scene.size - 1 + scene.first_name });
    if (document.activeElement !== nodeInput) nodeInput.value = String(name);
    headTools.hidden = frame.heads < 2;
    pool(heads, frame.heads + 1, (head) =>
      button(head ? String(head) : "Average", () => panel.set({ head: String(head) })),
    ).forEach((chip, head) => {
      chip.ariaPressed = String(head === frame.head);
    });
    const layer = scene.witnesses
      ? "The sum is its score for each class."
      : "This is the first of two layers.";
    write(stepsCaption, `The steps at node ${name}. ${layer}`);
    drawSteps(steps, scene, frame, scene.model_name);

    const { curves } = frame;
    const axes = {
      x: curves.epoch,
      xLabel: "epoch",
      xRange: [0, settings.epochs] as [number, number],
      yRange: [0, 1] as [number, number],
      format: (value: number) => share(value, 0),
    };
    const ours = (values: Float32Array) => ({ label: scene.model, values, colour: "model" });
    const uniform = {
      label: "uniform",
      values: curves.uniform_share,
      colour: "baseline",
      dashed: true,
    };
    attention.draw({ ...axes, series: [uniform, ours(curves.informative_share)] });
    const baseline =
      scene.model_name === "gcn"
        ? []
        : [{ label: "GCN", values: curves.gcn_accuracy, colour: "baseline" }];
    accuracy.draw({ ...axes, series: [...baseline, ours(curves.test_accuracy)] });
  };
}
